// The kinds of reduction that parallel loops, atomics and vectors share.
#pragma once

#include "interp/compile/Builder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace bittrue::interp {

/// A reduction's first value, as bits, and its step.
struct Reduction {
  BigInt identity;
  std::function<Reg(Reg, Reg)> combine;
};

/// None for `assign`.
std::optional<Reduction>
reductionOf(Builder &b, mlir::arith::AtomicRMWKind kind, ElementType type);

} // namespace bittrue::interp
