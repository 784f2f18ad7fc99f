// Runs a kernel and measures every value in it: its range, and what was lost in
// making it fit. This header includes none of MLIR's.
#pragma once

#include "interp/Interpreter.h"

namespace bittrue {

/// A summary of many numbers. Fixed point is counted in its integers.
struct Seen {
  uint64_t count = 0;
  /// Of integers: the least, the greatest, and all of them or-ed.
  BigInt low = 0, high = 0, ones = 0;
  double lowReal = 0, highReal = 0;
  /// How many did not fit.
  uint64_t outside = 0;
  /// By how much those changed; of floats, the sum of the magnitudes.
  double lost = 0;

  void add(const Seen &other);
};

/// Stands for a value or a buffer of a kernel's IR.
using ValueId = const void *;

struct Metered {
  enum class Kind { Buffer, Op, Layer };

  Kind kind;
  /// The user's own, or else the port's or the op's.
  std::string name;
  Location location;
  ElementType type;
  ValueId id = nullptr;
  /// Its position, if it is an argument of the kernel.
  std::optional<unsigned> argument = {};
  /// Of a quantised type: the largest real step.
  std::optional<double> scale = {};
  bool saturates = false;
  Seen values = {};
  /// The values before they were made to fit. Of a buffer, those of the ops
  /// that lead straight to its stores.
  Seen exact = {};
  /// Whether `exact` may have a stand-in for a number too large to compute.
  bool isExactCapped = false;
  /// The errors of rounding: in a layer's integers, and else in real numbers.
  Seen errors = {};
};

struct Coverage {
  /// How often the busiest op of each line ran.
  std::map<unsigned, uint64_t> lines;
  struct Function {
    std::string name;
    unsigned line;
    uint64_t calls;
  };
  std::vector<Function> functions;
};

/// The FIFOs of one declaration.
struct StreamProfile {
  std::string name;
  Location location;
  /// As declared, and the least with which every trial ends, if the others have
  /// theirs.
  uint64_t depth, needs = 1;
};

/// Its memory does not grow with the ops that it executes.
class Meter {
public:
  static llvm::Expected<std::unique_ptr<Meter>>
  make(const Kernel &kernel, InterpreterOptions options);
  virtual ~Meter() = default;

  /// Only the trials that it finishes count.
  virtual Interpreter &interpreter() = 0;
  /// Buffers first, then ops in the order of the file.
  virtual void
  eachValue(llvm::function_ref<void(const Metered &)> visit) const = 0;
  virtual Coverage coverage() const = 0;
  /// Those that were used, also by trials that deadlock.
  virtual std::vector<StreamProfile> streams() const = 0;
};

} // namespace bittrue
