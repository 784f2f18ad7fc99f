// Says at which call of a sequence an engine parts from the interpreter.
#pragma once

#include "check/Session.h"
#include "check/sequence/CallPool.h"

namespace bittrue {

class SequenceJudge {
public:
  explicit SequenceJudge(const Session &session);

  struct Parting {
    size_t call;
    /// Its output counts in `outputs`, as do those of the two outcomes.
    Difference difference;
    Outcome reference, outcome;
  };
  /// The first error, else the first difference that is excused. The
  /// interpreter must have finished every call.
  std::optional<Parting> judge(const Sequence &calls,
                               std::vector<Outcome> expected,
                               std::vector<Outcome> outcomes,
                               const Rival &rival) const;

  /// Of one call: its results, the public globals, and its memref arguments.
  std::vector<Port> outputs;

private:
  void addGlobals(Outcome &outcome, const Outcome &reference,
                  const Rival *rival) const;
  Outcome joined(llvm::ArrayRef<Outcome> outcomes) const;
  /// The call of a difference between joined outcomes, which it makes one of
  /// that call.
  size_t split(Difference &difference, llvm::ArrayRef<Outcome> expected) const;

  const Session &session;
  std::map<std::string, Tensor> firstGlobals;
  std::vector<Port> globals;
  /// With the globals.
  size_t results;
};

} // namespace bittrue
