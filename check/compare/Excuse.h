// Decides, cell by cell, whether a difference is one that the kernel's ops
// allow. docs/floats.md describes how.
#pragma once

#include "interp/Envelope.h"

namespace bittrue {

/// The cells of one output or printed value in which the other side differs.
struct Dispute {
  /// Which print; none for an output.
  std::optional<size_t> print;
  /// Which output, or which value of that print.
  size_t tensor;

  struct Cell {
    size_t index;
    /// The other side's float. For other types, by how many steps it is above
    /// the interpreter's number; NaN if the type does not hold it.
    double theirs;
    /// Its reason is None unless the difference is excused. It may then still
    /// name the op that made a zero.
    bounds::Origin origin = {};

    bool isExcused() const { return origin.reason != bounds::Reason::None; }
  };
  std::vector<Cell> cells = {};

  /// Null if that outcome has no such value.
  const Tensor *in(const Outcome &outcome) const;
};

/// The index of the first print that is missing or has another format or shape.
std::optional<size_t> firstOtherPrint(const Outcome &a, const Outcome &b);

class Excuser {
public:
  /// `reference` is the interpreter's outcome of `trial`. The steps of all runs
  /// are added to `steps`; there are few unless it `isThorough`.
  Excuser(const bounds::Envelope &envelope, const Trial &trial,
          const Outcome &reference, bool isThorough, uint64_t &steps)
      : envelope(envelope), trial(trial), reference(reference),
        isThorough(isThorough), steps(steps) {}

  /// Gives each cell that is within its bound the reason for that.
  void excuse(llvm::MutableArrayRef<Dispute> disputes);

  /// An outcome that the kernel may have as well, because a branch may go
  /// another way, and of which `fits` holds.
  std::optional<bounds::Run>
  findFork(llvm::function_ref<bool(const Outcome &)> fits);

private:
  bounds::Run run(bounds::Course course);
  /// How many runs of one kind a trial may cost.
  unsigned mostRuns() const;
  /// Visits the interpreter's own run and then the forks, until `visit` holds.
  void eachPath(llvm::function_ref<bool(bounds::Run &)> visit);
  void admit(const bounds::Run &run, Dispute &dispute) const;
  void confirm(llvm::MutableArrayRef<Dispute> disputes);

  const bounds::Envelope &envelope;
  const Trial &trial;
  const Outcome &reference;
  bool isThorough;
  uint64_t &steps;
};

} // namespace bittrue
