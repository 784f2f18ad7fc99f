// A campaign's side of the process that tests its programs. Each has MLIR's
// context and RapidCheck to itself, and may die without harm.
#pragma once

#include "fuzz/campaign/Tester.h"
#include "support/process/Process.h"

#include <atomic>

namespace bittrue {

class Fuzzer {
public:
  /// It gives up waiting once `isOver` is set.
  explicit Fuzzer(const std::atomic<bool> &isOver) : isOver(isOver) {}

  /// How the process failed, and the last lone program that it took up.
  struct Death {
    Finding finding;
    std::string ir;
  };

  /// Passes on the verdicts as they come. An error ends the campaign.
  llvm::Expected<std::optional<Death>>
  carryOut(const Assignment &assignment,
           llvm::function_ref<void(Verdict)> onVerdict);

private:
  std::optional<llvm::StringRef> receive(size_t count, Deadline deadline);

  const std::atomic<bool> &isOver;
  std::unique_ptr<Process> process;
  /// How many programs the process has seen, roughly.
  uint64_t wear = 0;
};

} // namespace bittrue
