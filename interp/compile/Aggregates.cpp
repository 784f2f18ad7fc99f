#include "interp/compile/Aggregates.h"

#include "ir/Types.h"

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using LLVM::LLVMArrayType, LLVM::LLVMPointerType, LLVM::LLVMStructType;

namespace bittrue::interp {

/// Each takes a register, and an instruction wherever the whole is moved.
constexpr uint64_t mostParts = 1 << 14;

namespace {

struct Extent {
  uint64_t bytes, alignment;
};

/// The elements of an array or of a vector of pointers.
struct Repetition {
  Type element;
  uint64_t count = 0;
};

} // namespace

static Repetition repetitionOf(Type type) {
  if (auto array = dyn_cast<LLVMArrayType>(type))
    return {array.getElementType(), array.getNumElements()};
  if (auto vector = dyn_cast<VectorType>(type);
      vector && !vector.isScalable() &&
      isa<LLVMPointerType>(vector.getElementType()))
    return {vector.getElementType(), uint64_t(vector.getNumElements())};
  return {};
}

/// `offsets` gets those of a struct's members.
static std::optional<Extent>
extentOf(Type type, SmallVectorImpl<uint64_t> *offsets = nullptr) {
  if (isa<LLVMPointerType>(type))
    return Extent{8, 8};
  if (auto [element, count] = repetitionOf(type); element) {
    std::optional<Extent> each = extentOf(element);
    if (each)
      each->bytes = llvm::SaturatingMultiply(each->bytes, count);
    return each;
  }
  if (auto record = dyn_cast<LLVMStructType>(type)) {
    if (record.isOpaque())
      return std::nullopt;
    Extent whole{0, 1};
    auto padTo = [&](uint64_t alignment) {
      whole.bytes =
          llvm::SaturatingAdd(whole.bytes, -whole.bytes & (alignment - 1));
    };
    for (Type member : record.getBody()) {
      std::optional<Extent> own = extentOf(member);
      if (!own)
        return std::nullopt;
      if (!record.isPacked()) {
        padTo(own->alignment);
        whole.alignment = std::max(whole.alignment, own->alignment);
      }
      if (offsets)
        offsets->push_back(whole.bytes);
      whole.bytes = llvm::SaturatingAdd(whole.bytes, own->bytes);
    }
    padTo(whole.alignment);
    return whole;
  }
  std::optional<ElementType> number = elementTypeOf(type);
  auto vector = dyn_cast<VectorType>(type);
  if (!number || (vector && vector.isScalable()))
    return std::nullopt;
  if (!vector)
    return Extent{storageBytes(number->width),
                  std::min(storageBytes(number->width), 16U)};
  uint64_t bytes = llvm::PowerOf2Ceil(
      llvm::divideCeil(vector.getNumElements() * number->width, 8));
  return Extent{bytes, bytes};
}

std::optional<uint64_t> bytesInMemory(Type type) {
  std::optional<Extent> extent = extentOf(type);
  return extent ? std::optional(extent->bytes) : std::nullopt;
}

uint64_t naturalAlignment(Type type) { return extentOf(type)->alignment; }

bool isAggregate(Type type) {
  return isa<LLVMPointerType, LLVMStructType>(type) ||
         repetitionOf(type).element;
}

uint64_t countParts(Type type) {
  if (auto [element, count] = repetitionOf(type); element)
    return llvm::SaturatingMultiply(countParts(element), count);
  auto record = dyn_cast<LLVMStructType>(type);
  if (!record)
    return isa<LLVMPointerType>(type) ? 2 : 1;
  uint64_t count = 0;
  for (Type member : record.getBody())
    count = llvm::SaturatingAdd(count, countParts(member));
  return count;
}

void eachLeaf(Type type, llvm::function_ref<void(Type, uint64_t)> visit,
              uint64_t offset) {
  if (auto [element, count] = repetitionOf(type); element) {
    for (uint64_t at = 0, bytes = *bytesInMemory(element); bytes && at < count;
         ++at)
      eachLeaf(element, visit, offset + at * bytes);
  } else if (auto record = dyn_cast<LLVMStructType>(type)) {
    SmallVector<uint64_t> offsets;
    extentOf(type, &offsets);
    for (auto [member, own] : llvm::zip(record.getBody(), offsets))
      eachLeaf(member, visit, offset + own);
  } else {
    visit(type, offset);
  }
}

bool holdsBuffer(Type type) {
  bool holds = false;
  eachLeaf(type, [&](Type leaf, uint64_t) { holds |= isa<ShapedType>(leaf); });
  return holds;
}

Member memberAt(Type type, ArrayRef<int64_t> position) {
  Member member{type};
  for (int64_t index : position) {
    if (Type element = repetitionOf(member.type).element) {
      member = {element, member.offset + index * *bytesInMemory(element),
                member.firstPart + index * countParts(element)};
      continue;
    }
    SmallVector<uint64_t> offsets;
    extentOf(member.type, &offsets);
    ArrayRef<Type> body = cast<LLVMStructType>(member.type).getBody();
    for (Type earlier : body.take_front(index))
      member.firstPart += countParts(earlier);
    member.offset += offsets[index];
    member.type = body[index];
  }
  return member;
}

std::string objectionToAggregate(Type type,
                                 llvm::function_ref<std::string(Type)> ofLeaf) {
  if (!bytesInMemory(type))
    return llvm::formatv("the type {0} is not supported", type);
  if (countParts(type) > mostParts)
    return llvm::formatv("{0} is past the limit of {1} members in one value",
                         type, mostParts);
  std::string objection;
  eachLeaf(type, [&](Type leaf, uint64_t) {
    if (objection.empty() && !isa<LLVMPointerType>(leaf))
      objection = ofLeaf(leaf);
  });
  return objection;
}

} // namespace bittrue::interp
