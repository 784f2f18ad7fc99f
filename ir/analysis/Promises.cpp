#include "ir/analysis/Promises.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

namespace bittrue {

/// Empty if the op has none.
static StringRef promiseOf(Operation *op) {
  static constexpr llvm::StringLiteral ofValues[] = {
      "llvm.align",    "llvm.dereferenceable", "llvm.dereferenceable_or_null",
      "llvm.noalias",  "llvm.nonnull",         "llvm.noundef",
      "llvm.range",    "llvm.readnone",        "llvm.readonly",
      "llvm.returned", "llvm.writeonly"};
  static constexpr llvm::StringLiteral ofOps[] = {
      "alias_scopes",   "dereferenceable", "invariant", "invariantGroup",
      "memory_effects", "noalias_scopes",  "tbaa"};
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (function && function.isExternal())
    return {};
  for (StringRef list : {"arg_attrs", "res_attrs"})
    if (auto all = op->getAttrOfType<ArrayAttr>(list))
      for (auto own : all.getAsRange<DictionaryAttr>())
        for (StringRef name : ofValues)
          if (own.contains(name))
            return name;
  if (isa_and_present<vector::VectorDialect>(op->getDialect()))
    return op->hasAttr("alignment") ? "alignment" : "";
  if (!isa_and_present<LLVM::LLVMDialect>(op->getDialect()))
    return {};
  if (auto step = dyn_cast<LLVM::GEPOp>(op)) {
    LLVM::GEPNoWrapFlags flags = step.getNoWrapFlags();
    if (flags != LLVM::GEPNoWrapFlags::none &&
        !bitEnumContainsAll(flags, LLVM::GEPNoWrapFlags::inbounds))
      return "nuw or nusw without inbounds";
  }
  const auto *found =
      llvm::find_if(ofOps, [&](StringRef name) { return op->hasAttr(name); });
  return found == std::end(ofOps) ? StringRef() : StringRef(*found);
}

std::optional<std::pair<std::string, Location>>
findUncheckedPromise(const Module &module) {
  std::optional<std::pair<std::string, Location>> first;
  module.op().walk([&](Operation *op) {
    if (StringRef name = first ? "" : promiseOf(op); !name.empty())
      first.emplace(name, locate(op->getLoc()));
  });
  return first;
}

} // namespace bittrue
