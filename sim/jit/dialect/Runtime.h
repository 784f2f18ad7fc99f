// The functions that lowered prints, streams and dataflow calls need at run
// time. All state is per thread, and no thread is started.
#pragma once

#include "data/Outcome.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace bittrue::runtime {

struct Symbol {
  llvm::StringRef name;
  void *address;
};

/// What the JIT must define for the output of `lowerAlloDialect`.
llvm::ArrayRef<Symbol> symbols();

struct TrialRecord {
  std::vector<Printed> printed = {};
  /// Why `entry` was abandoned, if it was: a deadlock, say. The outputs of
  /// such a trial mean nothing.
  std::optional<Finding> finding = {};
};

/// Calls `entry`, which runs lowered code, with nothing printed yet, and with
/// no stream unless `keepsStreams`. When the trial is abandoned `entry` does
/// not return, so it must own nothing that has a destructor.
TrialRecord runTrial(bool keepsStreams, llvm::function_ref<void()> entry);

} // namespace bittrue::runtime
