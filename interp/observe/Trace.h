// The ops that one trial executes, each with its value and where its operands
// came from. This header includes none of MLIR's.
#pragma once

#include "data/Outcome.h"

namespace bittrue {

struct TracedOp {
  enum class Kind { Compute, Constant, Load, Store, View, Call };

  Kind kind;
  /// As the file spells it, with any predicate.
  std::string name;
  Location location;
  /// The frontend's source, where the op has a `loc`.
  std::optional<Location> source = {};
  /// The user's name for the buffer or the value.
  std::string label = {};
  /// The counters of the loops around it, the outermost first.
  std::vector<std::string> counters = {};
  /// Of its result, or of what it stores, and of its scalar operands; in the
  /// typed reading.
  ElementType type = {};
  std::vector<ElementType> operandTypes = {};
  /// Whether its result was ever poison.
  bool wasPoison = false;
};

/// Events are numbered from 0 in the order in which they happen.
using EventNumber = std::optional<uint64_t>;

/// One execution of an op.
struct Event {
  unsigned op;
  /// How often the op has run before.
  uint64_t nth = 0;
  /// None for poison.
  std::optional<BigInt> bits = {};
  std::vector<std::optional<BigInt>> operands = {};
  /// What made its operands, its buffer, and the cell that it loads.
  std::vector<uint64_t> sources = {};
  /// The latest computed one of them that lies before the events at hand.
  EventNumber unseenSource = {};
  /// Whether an operand comes from no event: from an argument, say.
  bool hasUnknownSource = false;
  Shape counters = {};
  std::shared_ptr<const Event> caller = {};
  /// Whether a branch or the bound of a loop depends on it directly.
  bool steers = false;
};

struct Trace {
  std::vector<TracedOp> ops;
  /// The events from `first` on, as many as were asked for.
  uint64_t first = 0;
  std::vector<Event> events;
  /// What gave the cell its last value.
  EventNumber target;
  bool isWhole = false;
  /// Whether anything computed steers the run.
  bool isSteered = false;

  const Event *at(uint64_t number) const {
    return number - first < events.size() ? &events[number - first] : nullptr;
  }
};

/// One cell of one output.
struct OutputCell {
  size_t output, cell;
};

/// None unless the trial finishes.
std::optional<Trace> trace(const Kernel &kernel, const Trial &trial,
                           OutputCell target, uint64_t first, size_t count);

} // namespace bittrue
