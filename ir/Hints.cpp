#include "ir/Hints.h"

#include "mlir/IR/BuiltinAttributes.h"

namespace bittrue {

static HintString findString(mlir::Operation *function, llvm::StringRef name,
                             llvm::StringRef oldName, bool prefersOld) {
  for (llvm::StringRef spelling : {name, oldName})
    if (auto letters = function->getAttrOfType<mlir::StringAttr>(spelling))
      return {spelling, letters.getValue()};
  return {prefersOld ? oldName : name, std::nullopt};
}

HintString argumentHints(mlir::func::FuncOp function) {
  return findString(function, "itypes", "extra_itypes",
                    function->hasAttr("extra_otypes"));
}

HintString resultHints(mlir::func::FuncOp function) {
  return findString(function, "otypes", "extra_otypes",
                    function->hasAttr("extra_itypes"));
}

static Hint letterAt(const HintString &string, unsigned position) {
  char letter = position < string.size() ? (*string.letters)[position] : '\0';
  return {letter, string.attribute, position};
}

Hint argumentHint(mlir::func::FuncOp function, unsigned index) {
  HintString first = argumentHints(function), rest = resultHints(function);
  if (function.getNumResults() == 0 && index >= first.size() &&
      first.size() + rest.size() == function.getNumArguments())
    return letterAt(rest, index - first.size());
  return letterAt(first, index);
}

Hint resultHint(mlir::func::FuncOp function, unsigned index) {
  return letterAt(resultHints(function), index);
}

} // namespace bittrue
