// The atoms that some sums depend on, and their values on one input.
#pragma once

#include "prove/terms/Terms.h"

namespace bittrue::prove {

/// The values of inputs. One that is left out is as near to 0 as it can be.
using Assignment = llvm::DenseMap<AtomId, Int>;

class Cone {
public:
  Cone(const Terms &terms, llvm::ArrayRef<Sum> roots);

  /// Each comes after those that it is made of.
  std::vector<AtomId> atoms;
  std::vector<AtomId> inputs;
  /// What one `evaluate` takes, in steps.
  uint64_t size = 0;
  /// Whether the value of every call is known.
  bool isComputable = true;

  void evaluate(const Assignment &assignment);
  /// After that, of a sum over the cone's atoms.
  Int valueOf(const Sum &sum) const;

private:
  Int compute(const Atom &atom) const;

  const Terms &terms;
  Assignment values;
};

/// The number that the sum is, where it is made of one input or none.
Int valueOfInput(const Sum &sum, const Assignment &assignment);

} // namespace bittrue::prove
