// From text to verified IR. Module is the way in for everyone else.
#pragma once

#include "support/Error.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace bittrue {

/// Upgrades, parses and verifies `text`, which ends before a zero byte. Nothing
/// is folded and no pass is run. Whatever is wrong is a Refusal with its place.
llvm::Expected<mlir::OwningOpRef<mlir::ModuleOp>>
readIr(llvm::StringRef text, llvm::StringRef name, mlir::MLIRContext *context);

/// How the message ends where that meets an op or a type that no dialect has.
constexpr llvm::StringLiteral isUnknownWords =
    "' is not an op or type that bittrue reads";

/// Some of MLIR's parsers and verifiers take for granted what they should
/// check, and crash on a mistyped op.
bool crashes(llvm::function_ref<void()> reading);

} // namespace bittrue
