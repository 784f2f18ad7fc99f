// Says where two outcomes of one trial differ.
#pragma once

#include "interp/Outcome.h"
#include "ir/Latitude.h"
#include "sim/data/Inputs.h"

namespace bittrue {

/// A float passes if it is within `absolute` + `relative` * |reference|.
struct Tolerance {
  double absolute = 0, relative = 0;
};

struct Difference {
  enum class Kind {
    /// Other numbers, or a cell that is no longer written.
    Value,
    /// The same bits, read with another sign.
    Sign,
    /// Other numbers, where two correct implementations may give that.
    Excused,
    Shape,
    /// In what was printed: `cell` counts the prints.
    Print,
    /// The second engine did not finish.
    Failure
  };
  Kind kind;
  size_t output = 0, cell = 0;

  /// Whether they differ in the same way, in whatever cell.
  bool isLike(const Difference &other) const {
    return kind == other.kind && output == other.output;
  }
};

/// Whose `math` functions a result comes from.
enum class MathLibrary {
  /// The interpreter's libm, at the same precision.
  Same,
  /// That libm, but perhaps at another precision: C++ may promote to double.
  Promoted,
  Other
};

struct Comparer {
  /// As `findLatitude` gives it.
  std::vector<Latitude> latitudes;
  std::optional<Tolerance> tolerance = {};

  /// For each output, the first difference of each kind. `reference` finished;
  /// cells that it never wrote are not compared.
  std::vector<Difference> compare(const Outcome &reference,
                                  const Outcome &other,
                                  MathLibrary library) const;
  std::optional<Difference> compare(const Outcome &reference,
                                    const Answers &answers) const;
};

} // namespace bittrue
