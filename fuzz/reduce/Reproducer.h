// Reproducers: MLIR files that end in a comment with all that `check` needs to
// fail on them again. docs/fuzzing.md gives the format.
#pragma once

#include "fuzz/Commands.h"

namespace bittrue {

/// A `check` that is ready to run.
struct CheckTask {
  Kernel kernel;
  CheckRequest request;
  /// IR that one engine runs in the kernel's place; empty for none.
  std::string jitVersion = {}, csimVersion = {};
  /// Flags that the failure takes, and that no file may supply.
  std::vector<std::string> needs = {};
};

/// Whether the trials and the outputs of one fit the other.
bool haveSamePorts(const Signature &left, const Signature &right);

/// Loads the request's file. If that is a reproducer, it fills in whatever the
/// user has not chosen.
llvm::Expected<CheckTask> loadTask(CheckRequest request);

/// With `modelsCsim`, the interpreter on the typed reading stands in for C-sim.
/// That needs no compiler, but is only a forecast.
llvm::Expected<Report> runTask(const CheckTask &task, bool modelsCsim = false);

/// The file that `loadTask` turns into this task. Its data must be in
/// `request.data`, a transformation must be a Pipeline or a Text, and `remarks`
/// are for people.
std::string writeReproducer(const CheckTask &task, llvm::StringRef remarks);

/// The text of a file without the comment that makes it a reproducer.
std::string withoutRecord(llvm::StringRef text);

} // namespace bittrue
