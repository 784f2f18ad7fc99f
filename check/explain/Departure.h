// Finds where a transformed program's values leave those of its original. The
// two need have no op and no order in common, so their values are matched by
// their bits and by the inputs that they come from.
#pragma once

#include "interp/observe/Lineage.h"

namespace bittrue {

struct Departure {
  using Id = Lineage::Id;
  /// A value of the transformed program, and what the original has in its
  /// place, if that is known.
  struct Pair {
    Id ours, theirs;
  };
  /// From where they part to the target.
  std::vector<Pair> path = {};

  /// Set if the first is a right value in the wrong place: where the original
  /// computes it.
  Id twin = 0;
  /// If the programs compute the first in different ways: the values that lead
  /// to it, and that the original does not have.
  std::vector<Id> suspects = {};
  /// Then also an input that it depends on in only one of them, for each.
  Pair ownInputs = {};
};

/// The inputs of both must be numbered as the original's, and their targets
/// must differ.
Departure findDeparture(const Lineage &ours, const Lineage &theirs);

/// The value that moves have handed on to `id`, or else that itself.
Lineage::Id makerOf(const Lineage &lineage, Lineage::Id id);

} // namespace bittrue
