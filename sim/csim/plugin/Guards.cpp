#include "sim/csim/plugin/Guards.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <bit>

using namespace llvm;

namespace csim::plugin {

/// Line tables spell a path as they see fit.
static SmallString<128> plainPath(SmallString<128> path) {
  sys::path::remove_dots(path);
  return path;
}

Guards::Guards(Module &module, ArrayRef<std::string> usersFiles)
    : IRBuilder(module.getContext()), module(module) {
  for (auto [number, file] : enumerate(usersFiles))
    fileNumbers.try_emplace(plainPath(StringRef(file)), number);
}

std::optional<uint16_t> Guards::usersFile(const DIScope &scope) {
  auto found = fileNumbers.find(plainPath(scope.getFilename()));
  return found == fileNumbers.end() ? std::nullopt
                                    : std::optional(found->second);
}

Owner Guards::ownerOf(const Function &function) {
  const DISubprogram *source = function.getSubprogram();
  if (!source)
    return Owner::Trusted;
  if (usersFile(*source))
    return Owner::User;
  StringRef file = source->getFilename();
  return file.contains("/c++/") ||
                 is_contained({"hls_array_partition.h", "hls_burst_maxi.h",
                               "hls_vector.h"},
                              sys::path::filename(file))
             ? Owner::Container
             : Owner::Trusted;
}

void Guards::aimAt(Instruction &instruction) {
  SetInsertPoint(&instruction);
  site.reset();
  const DISubprogram *function = instruction.getFunction()->getSubprogram();
  const DILocation *place = instruction.getDebugLoc().get();
  if (place && place->getLine()) {
    if (std::optional<uint16_t> file = usersFile(*place->getScope()))
      site = {place->getLine(), static_cast<uint16_t>(place->getColumn()),
              *file};
  } else if (function) {
    if (std::optional<uint16_t> file = usersFile(*function))
      site = {function->getLine(), 0, *file};
  }
}

void Guards::markSite() {
  if (site)
    CreateAlignedStore(getInt64(std::bit_cast<uint64_t>(*site)),
                       module.getOrInsertGlobal("csim_site", getInt64Ty()),
                       Align::Of<Site>());
}

bool Guards::enterIf(Value *isBad, bool returns) {
  if (auto *known = dyn_cast<ConstantInt>(isBad); known && known->isZero())
    return false;
  SetInsertPoint(SplitBlockAndInsertIfThen(
      isBad, GetInsertPoint(), /*Unreachable=*/!returns,
      MDBuilder(Context).createUnlikelyBranchWeights()));
  markSite();
  return true;
}

SmallVector<Value *> Guards::argumentsFor(const Report &report) {
  SmallVector<Value *> arguments = {getInt32(report.rule)};
  for (Value *number : report.numbers)
    arguments.push_back(CreateSExtOrTrunc(number, getInt64Ty()));
  arguments.resize(1 + std::size(Fault().numbers), getInt64(0));
  arguments.push_back(report.name ? report.name
                                  : ConstantPointerNull::get(getPtrTy()));
  return arguments;
}

void Guards::stopIf(Value *isBad, const Report &report) {
  if (isForProver) {
    if (isBad != getFalse())
      CreateAssumption(CreateNot(isBad));
    return;
  }
  Instruction *next = &*GetInsertPoint();
  if (enterIf(isBad, /*returns=*/false))
    callHost("csim_stop", getVoidTy(), argumentsFor(report));
  SetInsertPoint(next);
}

void Guards::noteIf(Value *isBad, const Report &report) {
  Instruction *next = &*GetInsertPoint();
  if (enterIf(isBad, /*returns=*/true)) {
    SmallVector<Value *> arguments = argumentsFor(report);
    arguments.push_back(getInt64(0));
    callHost("csim_doubt", getInt64Ty(), arguments);
  }
  SetInsertPoint(next);
}

void Guards::doubtIf(Value *isBad, Instruction &result, Report report) {
  BasicBlock *usual = result.getParent();
  Instruction *next = result.getNextNode();
  SetInsertPoint(next);
  if (enterIf(isBad, /*returns=*/true)) {
    Type *type = result.getType();
    unsigned width = type->getPrimitiveSizeInBits();
    PHINode *either = PHINode::Create(type, 2, "", next->getIterator());
    result.replaceAllUsesWith(either);
    report.numbers.resize(2, getInt64(0));
    report.numbers.push_back(getInt64(width));
    SmallVector<Value *> arguments = argumentsFor(report);
    arguments.push_back(CreateSExtOrTrunc(
        CreateBitCast(CreateFreeze(&result), getIntNTy(width)), getInt64Ty()));
    Value *chosen = callHost("csim_doubt", getInt64Ty(), arguments);
    either->addIncoming(&result, usual);
    either->addIncoming(
        CreateBitCast(CreateSExtOrTrunc(chosen, getIntNTy(width)), type),
        GetInsertBlock());
  }
  SetInsertPoint(&result);
}

Value *Guards::offsetFrom(Value *first, Value *pointer) {
  return CreateSub(CreatePtrToInt(pointer, getInt64Ty()),
                   CreatePtrToInt(first, getInt64Ty()));
}

Value *Guards::isOutside(Value *offset, Value *bytes, Value *size) {
  return CreateOr(CreateICmpUGT(offset, size),
                  CreateICmpUGT(bytes, CreateSub(size, offset)));
}

CallInst *Guards::callHost(StringRef function, Type *result,
                           ArrayRef<Value *> arguments) {
  SmallVector<Type *> types;
  for (Value *argument : arguments)
    types.push_back(argument->getType());
  CallInst *call = CreateCall(
      module.getOrInsertFunction(
          function, FunctionType::get(result, types, /*isVarArg=*/false)),
      arguments);
  call->setDoesNotThrow();
  return call;
}

Constant *Guards::text(StringRef text) {
  Constant *&known = texts[text];
  if (!known)
    known = CreateGlobalString(text, "", 0, &module);
  return known;
}

std::string plainName(const Value &variable) {
  std::string name = isa<GlobalValue>(variable) ? demangle(variable.getName())
                                                : variable.getName().str();
  StringRef plain = name;
  // Clang keeps no name for an array of variable length.
  if (isa<AllocaInst>(variable) &&
      cast<AllocaInst>(variable).isArrayAllocation())
    return "";
  auto [first, second] = plain.substr(plain.rfind(':') + 1).split('.');
  // In C, a static goes by its function's name and then its own.
  bool isStatic =
      isa<GlobalValue>(variable) && !second.empty() && !isDigit(second.front());
  return (isStatic ? second.split('.').first : first).str();
}

} // namespace csim::plugin
