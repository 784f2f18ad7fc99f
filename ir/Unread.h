// Reads around the functions of a file that have ops of unknown dialects.
#pragma once

#include "ir/Module.h"

#include "mlir/IR/BuiltinOps.h"

namespace bittrue {

/// As `readIr`, but a function that cannot be read for an unknown op, or that
/// calls such a function, goes to `unread`. It is a Refusal if none is left.
llvm::Expected<mlir::OwningOpRef<mlir::ModuleOp>>
readAroundUnknownOps(llvm::StringRef text, llvm::StringRef name,
                     mlir::MLIRContext *context,
                     std::vector<Module::Unread> &unread);

} // namespace bittrue
