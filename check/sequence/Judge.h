// Says at which calls of a sequence an engine parts from the interpreter.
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
  struct Verdict {
    /// The first error, else the first difference that is excused.
    std::optional<Parting> first = {};
    /// For each call that differs as that does, its largest error.
    std::map<size_t, double> errors = {};
    /// A call that differs, where only error bounds could say if it may.
    std::optional<size_t> undecided = {};
  };
  /// The interpreter must have finished every call. Error bounds need all calls
  /// from a fresh state on, and so cannot be had where it `goesOn`.
  Verdict judge(llvm::ArrayRef<Trial> calls, std::vector<Outcome> expected,
                std::vector<Outcome> outcomes, const Rival &rival,
                bool goesOn = false) const;
  /// The first parting of `engine`, in the rival's place, from a fresh state.
  std::optional<Parting> judge(llvm::ArrayRef<Trial> calls, Engine &engine,
                               const Rival &rival) const;

  /// Of one call: its results, the public `globals`, and its memref arguments.
  std::vector<Port> outputs, globals;

private:
  void addGlobals(Outcome &outcome, const Outcome &reference,
                  const Rival *rival) const;

  const Session &session;
  std::map<std::string, Tensor> firstGlobals;
};

} // namespace bittrue
