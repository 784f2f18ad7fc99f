#include "interp/rules/Reduction.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {

template <class Op>
static Reduction ofIntegers(Builder &b, const BigInt &identity) {
  return {identity, [&b](Reg x, Reg y) { return b.integer<Op>(x, y); }};
}
template <class Op>
static Reduction ofReals(Builder &b, ElementType type, double identity) {
  return {roundToFloat(identity, type),
          [&b, type](Reg x, Reg y) { return b.real<Op>(type, x, y); }};
}

std::optional<Reduction> reductionOf(Builder &b, arith::AtomicRMWKind kind,
                                     ElementType type) {
  using Kind = arith::AtomicRMWKind;
  const Width<BigInt> w(type.width);
  switch (kind) {
  case Kind::addi:
    return ofIntegers<Add>(b, 0);
  case Kind::muli:
    return ofIntegers<Mul>(b, 1);
  case Kind::andi:
    return ofIntegers<And>(b, w.ones);
  case Kind::ori:
    return ofIntegers<Or>(b, 0);
  case Kind::xori:
    return ofIntegers<Xor>(b, 0);
  case Kind::maxs:
    return ofIntegers<MaxS>(b, w.sign);
  case Kind::mins:
    return ofIntegers<MinS>(b, w.sign - 1);
  case Kind::maxu:
    return ofIntegers<MaxU>(b, 0);
  case Kind::minu:
    return ofIntegers<MinU>(b, w.ones);
  case Kind::addf:
    return ofReals<AddF>(b, type, 0);
  case Kind::mulf:
    return ofReals<MulF>(b, type, 1);
  case Kind::maximumf:
    return ofReals<MaximumF>(b, type, -HUGE_VAL);
  case Kind::minimumf:
    return ofReals<MinimumF>(b, type, HUGE_VAL);
  case Kind::maxnumf:
    return ofReals<MaxNumF>(b, type, NAN);
  case Kind::minnumf:
    return ofReals<MinNumF>(b, type, NAN);
  case Kind::assign:
    break;
  }
  return std::nullopt;
}

} // namespace bittrue::interp
