// Puts a module through the user's passes or compiler, in another process.
#pragma once

#include "ir/Module.h"
#include "sim/Engine.h"

namespace bittrue {

/// Runs upstream passes, written as for `mlir-opt --pass-pipeline`, with or
/// without the `builtin.module(...)` around them. A pipeline that does not
/// parse is a Refusal; a pass that declines with a diagnostic is a CouldNotRun;
/// one that dies, takes longer than `limit` or leaves invalid IR is a Breakdown
/// that names it. Locations in the result still point into the original's file.
llvm::Expected<std::shared_ptr<Module>>
applyPipeline(const Module &module, llvm::StringRef pipeline, TimeLimit limit);

/// Runs a shell command with the module's source on standard input, and reads
/// MLIR from its standard output. Errors are as for `applyPipeline`.
llvm::Expected<std::shared_ptr<Module>>
applyCompiler(const Module &module, llvm::StringRef command, TimeLimit limit);

/// What a shell command writes to standard output. Errors call it `the <role>`.
llvm::Expected<std::string> runTool(llvm::StringRef role,
                                    llvm::StringRef command,
                                    llvm::StringRef input, TimeLimit limit,
                                    Location location);

struct PipelineStep {
  /// The pass without its options: `affine-loop-tile`.
  std::string name;
  /// It alone, in its nesting:
  /// `builtin.module(func.func(affine-loop-tile{tile-size=2}))`.
  std::string pipeline;
};

/// The passes in the order in which they run. Unbalanced brackets are a
/// Refusal; whether the passes exist is only known to `applyPipeline`.
llvm::Expected<std::vector<PipelineStep>>
splitPipeline(llvm::StringRef pipeline);

} // namespace bittrue
