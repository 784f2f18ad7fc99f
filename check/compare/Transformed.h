// The rival that runs a kernel's transformed self.
#pragma once

#include "check/compare/Rival.h"
#include "sim/Engines.h"

namespace bittrue {

struct Transformation {
  enum class Kind { File, Pipeline, Command, Text };
  Kind kind;
  /// The path, the passes, the command, or the transformed IR itself.
  std::string text;
  /// Of a file, the one section that is meant, on its own lines.
  std::optional<std::string> section = {};
};

/// What reports call the transformed program's answers.
llvm::StringRef rivalName(const Transformation &transformation);

/// The transformed program.
llvm::Expected<std::shared_ptr<const Module>>
applyTransformation(const Kernel &kernel, const Transformation &transformation,
                    const EngineOptions &options);

/// Transforms the kernel. The result runs by opcode: on the interpreter where
/// it can, and else on the JIT. `sources` gains the text of a program that has
/// no file.
llvm::Expected<Rival>
makeTransformed(const Kernel &kernel, const Transformation &transformation,
                const EngineOptions &options,
                std::map<std::string, std::string> &sources);
/// The same, where `module` is what `applyTransformation` gave.
llvm::Expected<Rival>
makeTransformed(const Kernel &kernel, const Transformation &transformation,
                const std::shared_ptr<const Module> &module,
                const EngineOptions &options,
                std::map<std::string, std::string> &sources);

} // namespace bittrue
