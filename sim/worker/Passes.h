// Runs upstream passes by name, inside the worker.
#pragma once

#include "support/Error.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/LogicalResult.h"

namespace mlir {
class ModuleOp;
} // namespace mlir

namespace bittrue {

/// Each step is a textual pipeline to run on the module. One that only runs on
/// functions is nested as `mlir-opt` would. A step that does not parse is a
/// Refusal, a pass that declines a CouldNotRun, invalid IR a Breakdown. The
/// first call registers all of MLIR's dialects and passes, which takes time.
llvm::Error runPasses(mlir::ModuleOp module, llvm::ArrayRef<std::string> steps);

/// Runs `rewrite` as if it were a pass called `name`, with no pass manager. If
/// it fails, its first diagnostic comes back as for `runPasses`.
llvm::Error runStage(mlir::ModuleOp module, llvm::StringRef name,
                     llvm::function_ref<llvm::LogicalResult()> rewrite);

/// A Breakdown that blames `pass`, if the module does not verify.
llvm::Error verifyAfter(mlir::ModuleOp module, llvm::StringRef pass);

} // namespace bittrue
