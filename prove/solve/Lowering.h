// Turns a condition into gates, with parts of it left free.
#pragma once

#include "prove/solve/Circuit.h"
#include "prove/terms/Cone.h"

namespace bittrue::prove {

/// How much of a condition is left free. What can never hold with free parts
/// can never hold; what is found with them may be no input's.
struct Abstraction {
  /// So many atoms below the first that two programs share, an atom is free.
  /// None for no such cut.
  std::optional<unsigned> depth = {};
  /// Whether products, and terms that only come in one proportion, are free.
  bool joinsTerms = false;
};

struct Lowered {
  std::vector<Gate> gates;
  /// For each input among them: the sum that it stands for, less the least
  /// value of that.
  std::vector<Sum> meanings;
  /// Whether those are all inputs of the program, and no gate is Opaque.
  bool isExact = true;
};

/// With `isNative` every word has the width of a machine's integers.
Lowered lower(const Terms &terms, const Sum &condition, Abstraction abstraction,
              bool isNative);

} // namespace bittrue::prove
