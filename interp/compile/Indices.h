// Sums and products of indices for the ops that may assume no overflow. One
// that does overflow is poison and not undefined at once, since these ops are
// pure and passes move them out of the branches that guard them.
//
// Only a value that is used must fit, not each partial sum: MLIR regroups the
// terms of a map as it likes.
#pragma once

#include "interp/compile/Builder.h"

namespace bittrue::interp {

Sum exactAdd(Builder &builder, const Sum &a, const Sum &b);
Sum exactMultiply(Builder &builder, const Sum &a, const Sum &b);
/// The sum in a form that may be computed with wrapping: as it is if its range
/// shows that it fits, else as one register.
Sum checkedSum(Builder &builder, const Sum &sum);
inline Reg exactValue(Builder &builder, const Sum &sum) {
  return builder.evaluate(checkedSum(builder, sum));
}

} // namespace bittrue::interp
