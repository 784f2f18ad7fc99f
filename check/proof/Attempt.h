// Sets the prover on what a check has running, and reports what came of it.
#pragma once

#include "check/Session.h"
#include "prove/Prover.h"

namespace bittrue {

/// The steps of `--effort 1`, in `check` and in `prove`.
constexpr uint64_t stepsOfCheck = 1 << 24, stepsOfProve = uint64_t{1} << 31;

/// What a proof ranges over, in the shapes of the trial.
llvm::Expected<std::vector<prove::Argument>>
argumentsOf(const Kernel &kernel, const CheckInputs &inputs,
            const Trial &trial);

struct ProofAttempt {
  Proof proof = {};
  /// Calls that the engines are to run as they run any others.
  std::vector<Trial> single = {}, inOrder = {};

  /// Once the report has all its findings.
  void report(const Session &session, Report &report);
};

/// `defined` are trials that the reference has finished.
ProofAttempt attemptProof(const Session &session, const CheckOptions &options,
                          const CheckInputs &inputs,
                          llvm::ArrayRef<Trial> defined,
                          llvm::ArrayRef<Suspicion> suspicions);

} // namespace bittrue
