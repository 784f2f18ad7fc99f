// The hint strings of a function: `itypes`, `otypes` and their `extra_` names.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace bittrue {

struct HintString {
  /// The attribute that holds the letters, or would.
  llvm::StringRef attribute;
  std::optional<llvm::StringRef> letters;

  size_t size() const { return letters ? letters->size() : 0; }
};

HintString argumentHints(mlir::func::FuncOp function);
HintString resultHints(mlir::func::FuncOp function);

/// One letter of a hint string.
struct Hint {
  /// 0 where the string is missing or too short.
  char letter = 0;
  /// The attribute that holds the letter, or would.
  llvm::StringRef attribute;
  unsigned position = 0;

  bool isUnsigned() const { return letter == 'u'; }
};

/// In a function without results, `otypes` goes on where `itypes` ends.
Hint argumentHint(mlir::func::FuncOp function, unsigned index);
Hint resultHint(mlir::func::FuncOp function, unsigned index);

} // namespace bittrue
