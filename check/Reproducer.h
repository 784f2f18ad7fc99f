// Reproducers: MLIR files that end in a comment with all that `check` needs to
// fail on them again. docs/fuzzing.md gives the format.
#pragma once

#include "check/CheckTask.h"

namespace bittrue {

/// Loads the request's file. If that is a reproducer, it fills in whatever the
/// user has not chosen.
llvm::Expected<CheckTask> loadTask(CheckRequest request);

/// The file that `loadTask` turns into this task. Its data must be in
/// `request.data`, a transformation must be a Pipeline or a Text, and `remarks`
/// are for people.
std::string writeReproducer(const CheckTask &task, llvm::StringRef remarks);

/// The example's calls as a file for `--input`, and as trials.
std::string inputFileOf(const Example &example);
llvm::Expected<std::vector<Trial>> callsOf(const Example &example,
                                           const Signature &signature);
/// Such a file, from the JSON object of each call.
std::string fileOfCalls(llvm::ArrayRef<std::string> calls);

/// The text of a file without the comment that makes it a reproducer.
std::string withoutRecord(llvm::StringRef text);
bool isReproducer(llvm::StringRef text);

} // namespace bittrue
