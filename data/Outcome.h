// One run of a kernel: what it was given and what became of it.
#pragma once

#include "data/Tensor.h"

#include <map>

namespace bittrue {

/// One tensor per argument. Engines take the bits and ignore the sign.
using Trial = std::vector<Tensor>;

/// One execution of `print` or `print_memref`. Engines record the values and
/// leave formatting to the report, so that prints compare like outputs.
struct Printed {
  /// The op's `format`; none for `print_memref`.
  std::optional<std::string> format;
  std::vector<Tensor> values;
};

struct Outcome {
  enum class Status {
    Finished,
    /// The interpreter met undefined behaviour or a deadlock.
    Undefined,
    /// The interpreter stopped at its budget of steps, memory or call depth.
    OverBudget,
    /// Native code died or hung.
    Failed,
    /// Not run, because the engine gave up after an earlier failure.
    Skipped
  };

  Status status = Status::Finished;
  /// In the order of `Signature::outputs`, each typed by the engine's reading.
  std::vector<Tensor> outputs = {};
  std::vector<Printed> printed = {};
  /// What went wrong, if the trial ran and did not finish.
  std::optional<Finding> finding = {};
  /// Ops that the interpreter executed; 0 from other engines.
  uint64_t steps = 0;
  /// From the interpreter: the depths of the global streams that hold items.
  uint64_t streamState = 0;
  /// Of a call in a sequence: the public globals after it. Native code gives
  /// the `bytesOf` each.
  std::map<std::string, Tensor> globals = {};
  /// What was amiss with the streams of a trial that finished all the same.
  std::vector<Finding> warnings = {};

  bool finished() const { return status == Status::Finished; }
};

} // namespace bittrue
