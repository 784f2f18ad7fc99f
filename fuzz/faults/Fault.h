// Seeded faults, which test the tester. A fault changes what the engines are
// given, never an engine.
#pragma once

#include "fuzz/programs/Program.h"
#include "sim/Engines.h"

namespace bittrue {

struct Fault {
  /// The part of a compiler that has the bug. A faulty lowering reaches only
  /// the JIT, a faulty emitter only C-sim, and a faulty optimizer only a
  /// transformed program; the others reach every engine.
  enum class Stage { TypeRule, Pass, Builder, Optimizer, Lowering, Emitter };

  llvm::StringRef name;
  Stage stage;
  llvm::StringRef description;
  /// Edits a copy of the program before it is compiled, if set.
  std::function<void(Program &)> editSource = nullptr;
  /// Edits the lines of the IR that was built, if set.
  std::function<void(std::vector<std::string> &, const Program &)> editIr =
      nullptr;

  /// The one engine that it reaches, if it is so.
  std::optional<EngineKind> onlyEngine() const {
    if (stage < Stage::Lowering)
      return std::nullopt;
    return stage == Stage::Lowering ? EngineKind::Jit : EngineKind::Csim;
  }
};

llvm::StringRef toString(Fault::Stage stage);

llvm::ArrayRef<Fault> allFaults();
/// Null for an unknown name.
const Fault *findFault(llvm::StringRef name);

/// The text of the IR, as `Module::parse` takes it.
struct Subject {
  /// The function to run.
  std::string top;
  /// Also the text to lint.
  std::string interp;
  /// Where a fault parts an engine from the others. They have the same ports.
  Versions versions = {};
  /// What a faulty optimizer made of it; empty if that changed nothing.
  std::string optimized = {};
};

/// Compiles the program, with the fault if one is given and has a place in it.
llvm::Expected<Subject> prepare(const Program &program,
                                const Fault *fault = nullptr);

} // namespace bittrue
