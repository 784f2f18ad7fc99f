#include "sim/jit/Host.h"

#include "sim/jit/Float8.h"
#include "sim/jit/Strided.h"
#include "sim/jit/WideOps.h"
#include "sim/jit/dialect/Runtime.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/raw_ostream.h"

#include <bit>
#include <cstdlib>
#include <dlfcn.h>

namespace bittrue::host {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral inexactMath[] = {
    "acos", "acosh", "asin", "asinh", "atan",  "atan2", "atanh",
    "cbrt", "cos",   "cosh", "erf",   "erfc",  "exp",   "exp10",
    "exp2", "expm1", "log",  "log10", "log1p", "log2",  "pow",
    "sin",  "sinh",  "tan",  "tanh"};
constexpr llvm::StringLiteral exactMath[] = {
    "ceil",  "copysign",  "fabs", "floor", "fma",       "fmax", "fmin", "fmod",
    "ldexp", "nearbyint", "rint", "round", "roundeven", "sqrt", "trunc"};
constexpr llvm::StringLiteral fromLibc[] = {"abort", "memcpy", "memmove",
                                            "memset", "puts"};
/// What LLVM's code generator calls for ops that the processor lacks.
constexpr llvm::StringLiteral codegenHelpers[] = {
    "__ashlti3",     "__ashrti3",     "__lshrti3",     "__multi3",
    "__divti3",      "__modti3",      "__udivti3",     "__umodti3",
    "__extendhfdf2", "__extendhfsf2", "__truncdfhf2",  "__truncsfhf2",
    "__fixdfti",     "__fixhfti",     "__fixsfti",     "__fixunsdfti",
    "__fixunshfti",  "__fixunssfti",  "__floattidf",   "__floattihf",
    "__floattisf",   "__floatuntidf", "__floatuntihf", "__floatuntisf",
    "__powidf2",     "__powisf2",     "sincos",        "sincosf"};

/// The blocks in use, each under the address that the code was given.
llvm::DenseMap<void *, void *> liveBlocks;

void *allocateAligned(size_t alignment, size_t bytes) {
  size_t slack = alignment > alignof(std::max_align_t) ? alignment : 0;
  void *block = std::calloc(llvm::SaturatingAdd(bytes, slack + 1), 1);
  if (!block)
    die("out of memory for a buffer of " + llvm::Twine(bytes) + " bytes");
  auto *aligned = std::bit_cast<void *>(llvm::alignTo(
      std::bit_cast<uintptr_t>(block), std::max<size_t>(slack, 1)));
  liveBlocks[aligned] = block;
  return aligned;
}

void *allocateArray(size_t count, size_t bytes) {
  return allocate(llvm::SaturatingMultiply(count, bytes));
}

void release(void *address) {
  if (!address)
    return;
  auto found = liveBlocks.find(address);
  if (found == liveBlocks.end())
    die("freed a buffer that was not allocated, or freed it twice");
  std::free(found->second);
  liveBlocks.erase(found);
}

Garbage nextGarbage;

void dirty(void *buffer, size_t bytes) {
  nextGarbage.fillBytes(buffer, bytes);
  nextGarbage = nextGarbage.forBuffer(1);
}

struct UnrankedMemref {
  int64_t rank;
  const int64_t *descriptor;
};

/// What MLIR lowers a `memref.copy` of a view to.
void memrefCopy(int64_t elementBytes, const UnrankedMemref *from,
                const UnrankedMemref *to) {
  copyElements(
      StridedBuffer::fromDescriptor(from->descriptor, from->rank, elementBytes),
      StridedBuffer::fromDescriptor(to->descriptor, to->rank, elementBytes),
      elementBytes);
}

/// Debian 12's libgcc lacks these. A bf16 is returned like an f16.
template <typename Float>
_Float16 truncateToBf16(Float wide) {
  llvm::APFloat value(wide);
  bool inexact = false;
  value.convert(llvm::APFloat::BFloat(), llvm::APFloat::rmNearestTiesToEven,
                &inexact);
  return std::bit_cast<_Float16>(
      static_cast<uint16_t>(value.bitcastToAPInt().getZExtValue()));
}

template <typename Function>
void *address(Function *function) {
  return reinterpret_cast<void *>(function);
}

void addFromLibraries(llvm::StringMap<void *> &table, const std::string &name) {
  if (void *found = dlsym(RTLD_DEFAULT, name.c_str()))
    table[name] = found;
}

const llvm::StringMap<void *> &callableSymbols() {
  static const llvm::StringMap<void *> symbols = [] {
    llvm::StringMap<void *> table = {
        {"malloc", address(allocate)},
        {"calloc", address(allocateArray)},
        {"aligned_alloc", address(allocateAligned)},
        {"free", address(release)},
        {"memrefCopy", address(memrefCopy)}};
    for (StringRef name : fromLibc)
      addFromLibraries(table, name.str());
    for (StringRef name :
         llvm::concat<const llvm::StringLiteral>(inexactMath, exactMath)) {
      addFromLibraries(table, name.str());
      addFromLibraries(table, name.str() + 'f');
    }
    return table;
  }();
  return symbols;
}

} // namespace

const llvm::StringMap<void *> &symbols() {
  static const llvm::StringMap<void *> symbols = [] {
    llvm::StringMap<void *> table = callableSymbols();
    for (StringRef name : codegenHelpers)
      addFromLibraries(table, name.str());
    table["__truncsfbf2"] = address(truncateToBf16<float>);
    table["__truncdfbf2"] = address(truncateToBf16<double>);
    table[widenFloat8Symbol] = address(widenFloat8);
    table[narrowToFloat8Symbol] = address(narrowToFloat8);
    table[dirtySymbol] = address(dirty);
    table[wideOpSymbol] = address(computeWideOp);
    for (const runtime::Symbol &symbol : runtime::symbols())
      table[symbol.name] = symbol.address;
    return table;
  }();
  return symbols;
}

bool isCallable(StringRef name) { return callableSymbols().contains(name); }

bool isInexactMath(StringRef name) {
  return llvm::is_contained(inexactMath, name);
}

void *allocate(size_t bytes) { return allocateAligned(1, bytes); }

void setGarbage(const Garbage &garbage) { nextGarbage = garbage; }

void freeEverything() {
  for (void *block : llvm::make_second_range(liveBlocks))
    std::free(block);
  liveBlocks.clear();
}

void die(const llvm::Twine &reason) {
  llvm::errs() << reason << '\n';
  std::abort();
}

} // namespace bittrue::host
