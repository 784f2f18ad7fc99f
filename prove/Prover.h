// Decides whether programs give the same results for all inputs, and are
// defined on them. docs/proofs.md tells how.
#pragma once

#include "data/Outcome.h"
#include "sim/transform/PortMap.h"

#include <set>

namespace bittrue::prove {

/// A program that the interpreter can compile, and how it stands to the ports.
struct Side {
  /// What a message calls it.
  std::string name;
  Kernel kernel;
  /// None if it has the ports as they are.
  std::optional<PortMap> map = {};
  /// By which its outputs are read; empty for those of the ports.
  std::vector<ElementType> outputTypes = {};
  bool isCpp = false;
};

struct Argument {
  /// Its type and its shape; with `isPinned` also its only value.
  Tensor sample;
  bool isPinned = false;
  /// Of each cell, as the ordinals of check/inputs/Domain.h.
  BigInt low = 0, high = 0;
  /// Whether its last cell is always `high`, as the end of a packet.
  bool endsHigh = false;
};

/// What the real engines make of some consecutive calls.
enum class Replay { Agrees, Differs, IsUndefined };

struct Problem {
  /// The first is the reference.
  std::vector<Side> sides = {};
  std::vector<Argument> arguments = {};
  /// The reference's.
  std::vector<Port> outputs;
  /// By which integers and fixed-point numbers may differ.
  double tolerance = 0;
  /// The outputs that may not.
  std::set<std::string> exact = {};
  /// If induction fails. By default as many as the state needs.
  std::optional<uint64_t> calls = {};
  /// Whether an input on which the reference is undefined refutes it. If not,
  /// the other inputs are still searched.
  bool mustBeDefined = true;
  /// Whether such an input is known already.
  bool isSomewhereUndefined = false;
  uint64_t steps = 0;
  unsigned threads = 1;
  std::function<Replay(llvm::ArrayRef<Trial>)> replay = {};
};

struct Conclusion {
  /// If it is not empty, nothing is proved.
  std::vector<Note> obstacles = {};
  /// Consecutive calls that the real engines have confirmed; or none.
  std::vector<Trial> counterexample = {};
  /// Inputs that show something less: that the reference is undefined.
  std::vector<Trial> worthTrying = {};

  bool hasState = false;
  /// With state: for how many calls it is proved; none if for any number.
  std::optional<uint64_t> calls = {};
  /// Whether inputs that fail an assertion of the reference's were left out.
  bool assumesAssertions = false;

  bool isProved() const { return obstacles.empty() && counterexample.empty(); }
};

Conclusion prove(const Problem &problem);

} // namespace bittrue::prove
