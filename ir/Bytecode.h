// MLIR's bytecode is read as the text that it stands for, so that a finding has
// a line to show.
#pragma once

#include "support/Error.h"

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace bittrue {

inline bool isBytecode(llvm::StringRef bytes) {
  return bytes.starts_with("ML\xEFR");
}
llvm::Expected<std::string> textOfBytecode(llvm::StringRef bytes,
                                           llvm::StringRef name,
                                           mlir::MLIRContext *context);

} // namespace bittrue
