// Asks the interpreter whether a kernel takes a set of sizes.
#pragma once

#include "check/inputs/Generator.h"
#include "interp/Interpreter.h"

#include <map>

namespace bittrue {

/// A number that says how large a trial is: a dynamic size of an argument, or
/// the largest value of an argument that may be a length or an index.
struct SizeVariable {
  unsigned argument;
  std::optional<unsigned> axis;
  /// Both ends are included.
  int64_t low = 0, high = 0;
  /// Whether it is known to become a bound, a size or an index.
  bool isSizing = true;
};
/// A value for each variable.
using Sizes = std::vector<int64_t>;

/// The dynamic sizes, then the values. None where no trial differs in size.
std::vector<SizeVariable> sizeVariables(const Kernel &kernel,
                                        llvm::ArrayRef<Domain> domains);

class SizeProbe {
public:
  /// The ports and the generator must outlive it.
  SizeProbe(Interpreter interpreter, llvm::ArrayRef<Port> ports,
            const Generator &generator, std::vector<SizeVariable> variables);

  struct Answer {
    /// Faulty is a race, or a use of memory that has no value or is freed.
    enum Kind { Fits, OutOfBounds, Faulty, Misfit, TooLarge } kind = Misfit;
    uint64_t steps = 0;
    /// The steps, and as many as moving the cells is worth.
    uint64_t cost = 0;

    explicit operator bool() const { return kind == Fits; }
  };
  Answer ask(const Sizes &sizes);

  /// Whether the kernel takes these sizes with some of the first `kinds` kinds
  /// of data. If so, `ask` uses the data that it took from then on.
  bool adopt(const Sizes &sizes, size_t kinds = SIZE_MAX);
  /// Whether a run went as well as those that were adopted.
  bool accepts(const Outcome &outcome) const;
  /// A trial of these sizes, on which the kernel is defined if they fit.
  Trial witness(const Sizes &sizes) const;

  /// Sizes that were Faulty, with an axis that never fit when longer than in
  /// `base`.
  std::optional<Sizes> faultPastAllFits(const Sizes &base) const;

  std::vector<Shape> shapesOf(const Sizes &sizes) const;

  const std::vector<SizeVariable> variables;
  Interpreter interpreter;
  /// A run that costs more is TooLarge, as are all once the budget is spent.
  uint64_t limit = 0;
  int64_t budget = 0;

private:
  Trial makeTrial(const Sizes &sizes, size_t kind) const;
  Answer run(const Sizes &sizes, size_t kind, bool *isWhole = nullptr);

  llvm::ArrayRef<Port> ports;
  const Generator &generator;
  /// Kinds of data. The first `paths` of them each take another path.
  std::vector<size_t> witnesses;
  size_t paths = 0;
  bool mustWriteAll = false;
  std::map<Sizes, Answer> answers;
  /// The kind of data with which sizes were found to fit.
  std::map<Sizes, size_t> proofs;
};

} // namespace bittrue
