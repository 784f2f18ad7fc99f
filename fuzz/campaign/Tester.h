// What a campaign's worker does: it screens programs on many inputs, asks
// `check` what is wrong with those that fail, and reduces some of them.
#pragma once

#include "fuzz/campaign/Ledger.h"

namespace bittrue {

/// What a worker is asked to do.
struct Assignment {
  Settings settings = {};
  std::vector<uint64_t> indices = {};
  /// Whether to reduce the one program, which is known to fail.
  bool reduces = false;
};

/// What became of one program.
struct Verdict {
  uint64_t index = 0;
  Tally tally = {};
  /// A hash of what the compiler or the frontend made of it, if one was asked.
  std::string reply = {};
};

void fields(Assignment &assignment, auto &&field) {
  field("settings", assignment.settings);
  field("indices", assignment.indices);
  field("reduces", assignment.reduces);
}
void fields(Verdict &verdict, auto &&field) {
  field("index", verdict.index);
  field("tally", verdict.tally);
  field("reply", verdict.reply);
}

/// Gives a verdict on each program, in any order. `onCase` sees a program
/// before anything runs it. An error is a Refusal of the settings.
llvm::Error carryOut(const Assignment &assignment,
                     llvm::function_ref<void(const Case &)> onCase,
                     llvm::function_ref<void(const Verdict &)> onVerdict);

} // namespace bittrue
