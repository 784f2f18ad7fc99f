// The messages between bittrue and its worker. Each is a Header, then the
// values that its kind lists, in the form of Wire.h.
#pragma once

#include <chrono>
#include <cstdint>

namespace bittrue::protocol {

/// Every request is answered in the end by Done or Error.
enum class Kind : uint64_t {
  /// Request: a serialized module, and the pipeline of each step.
  /// Done: the serialized result.
  Transform,
  /// Request: a serialized module, and how many passes of TOSA's lowering to
  /// run. Done: the serialized result.
  LowerTosa,
  /// Request: a serialized module, its top, a Signature, whether buffers start
  /// as garbage, the level of optimisation. Done: CompileTimes. It replaces the
  /// worker's kernel.
  Compile,
  /// Request: whether to report each trial as it ends, whether they are calls
  /// on one state, and the trials.
  Run,
  /// Request: a trial and a number of calls. Done: nanoseconds.
  Time,
  /// Request to the solver's worker: a prove::Query. Done: a prove::Answer.
  Solve,

  /// The name of the pass that starts now, and a Location. If the worker dies,
  /// the last of these says where.
  Stage,
  /// The next Outcomes, up to the end of the message. An empty one comes first,
  /// when the trials have arrived.
  Outcomes,
  Done,
  /// An encoded error.
  Error
};

struct Header {
  Kind kind;
  uint64_t payloadBytes;
};

/// The worker starts no trial while it has held an outcome for this long.
constexpr std::chrono::milliseconds reportInterval{10};

/// On which state the trials of a Run start.
enum class Start : uint8_t { FreshEach, Fresh, Kept };

} // namespace bittrue::protocol
