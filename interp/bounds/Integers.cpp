// Bounds through the ops on integers, and on the bits of floats.
#include "interp/bounds/Primitive.h"

namespace bittrue::bounds {
namespace {

using Values = llvm::SmallVector<BigInt, 4>;

/// Up to this many values of an operand are tried one by one.
constexpr int mostValues = 16;

std::optional<Values> everyValue(const Bounded &value) {
  Bound offsets = value.asInteger();
  const Width<BigInt> w(value.width);
  if (value.width <= 4 && offsets.high - offsets.low >= 1 << value.width)
    offsets = Bound::offsets(0, (1 << value.width) - 1);
  if (offsets.high - offsets.low >= mostValues)
    return std::nullopt;
  Values all;
  for (int offset = offsets.low; offset <= offsets.high; ++offset)
    all.push_back(w.wrap(value.bits + offset));
  return all;
}

/// The ends of the range, and what it has of -1, 0 and 1.
Values turningPoints(const Bounded &value, bool isSigned) {
  auto [least, greatest] = value.range(isSigned);
  const Width<BigInt> w(value.width);
  Values points{w.wrap(least)};
  if (least != greatest)
    points.push_back(w.wrap(greatest));
  for (int small : {-1, 0, 1})
    if (least < small && small < greatest)
      points.push_back(w.wrap(small));
  return points;
}

/// The bits of a float's ends, zeros and NaNs.
Values floatPoints(const Bounded &value) {
  if (!value.bound)
    return {value.bits};
  const Bound &bound = *value.bound;
  Values points{value.bits};
  for (double point : {bound.low, bound.high, -0.0, 0.0, +double{NAN}})
    if (bound.contains(point))
      points.push_back(roundToFloat(point, bound.type));
  if (bound.mayBeNan)
    points.push_back(points.back() ^ FloatFormat::of(bound.type).signBit());
  return points;
}

/// The least bound of `result` that holds the `others`, in whichever reading.
Bound enclosing(const Bounded &result, llvm::ArrayRef<BigInt> others) {
  Bound best = Bound::anyInteger();
  for (bool isSigned : {true, false}) {
    BigInt least = result.integer(isSigned), greatest = least;
    for (const BigInt &bits : others) {
      BigInt value = Bounded{bits, result.width}.integer(isSigned);
      least = std::min(least, value);
      greatest = std::max(greatest, value);
    }
    Bound bound = result.within(least, greatest, isSigned);
    if (bound.high - bound.low < best.high - best.low)
      best = bound;
  }
  return best;
}

Bound product(double a, const Bound &ofA, double b, const Bound &ofB) {
  Bound result = Bound::offsets(0, 0);
  for (double da : {ofA.low, ofA.high})
    for (double db : {ofB.low, ofB.high}) {
      double offset = a * db + b * da + da * db;
      double rounding = std::floor(
          (std::abs(a * db) + std::abs(b * da) + std::abs(da * db)) * 0x1p-50);
      if (!std::isfinite(offset))
        return Bound::anyInteger();
      result.low = std::min(result.low, offset - rounding);
      result.high = std::max(result.high, offset + rounding);
    }
  return result;
}

struct IntegerOp {
  IntegerFunction function;
  Dependence dependence;

  /// The results on all pairs; none if one is undefined.
  std::optional<Values> on(const Use &use, const Values &as,
                           const Values &bs) const {
    Values results;
    for (const BigInt &a : as)
      for (const BigInt &b : use.areSame ? llvm::ArrayRef(a) : bs) {
        std::optional<BigInt> result = function(a, b, use.operands[0].width);
        if (!result)
          return std::nullopt;
        results.push_back(*result);
      }
    return results;
  }

  /// `negf`, `absf`, `copysign` and `isnan` work on a float's bits.
  std::optional<Bound> onFloatBits(const Use &use) const {
    const Bounded &a = use.operands[0], &b = use.operands[1];
    ElementType type = (a.bound ? a : b).bound->type;
    if (!type.isFloat() || (a.bound && b.bound && b.bound->type != type))
      return std::nullopt;
    Values as = floatPoints(a), bs = floatPoints(b);
    FloatFormat format = FloatFormat::of(type);
    if (use.result.width == 1 && b.bits == format.infinity() && !b.bound)
      return enclosing(use.result, *on(use, as, bs));
    auto isSignMask = [&](const BigInt &bits) {
      return bits == 0 || bits == format.signBit() ||
             bits == format.signBit() - 1;
    };
    if (dependence != Dependence::Bitwise ||
        !(llvm::all_of(as, isSignMask) || llvm::all_of(bs, isSignMask)))
      return std::nullopt;
    Bound result{.type = type};
    Values results = *on(use, as, bs);
    for (const BigInt &bits : results)
      result.include(floatValue(static_cast<uint64_t>(bits), type));
    return result;
  }

  /// The bits above the highest that may change in an operand stay as they are.
  static Bound bitwise(const Use &use) {
    BigInt changing = 0;
    for (const Bounded &operand : use.operands) {
      auto [least, greatest] = operand.range(/*isSigned=*/false);
      changing |= (BigInt(1) << activeBits(BigInt(least ^ greatest))) - 1;
    }
    BigInt greatest = use.result.bits | changing;
    return use.result.within(greatest ^ changing, greatest, /*isSigned=*/false);
  }

  Bound operator()(const Use &use) const {
    using enum Dependence;
    const Bounded &a = use.operands[0], &b = use.operands[1];
    if (std::optional<Bound> bound = onFloatBits(use))
      return *bound;
    Bound ofA = a.asInteger(), ofB = b.asInteger();
    auto number = [](const Bounded &value) {
      return value.integer(/*isSigned=*/true).convert_to<double>();
    };
    if (dependence == Sum)
      return Bound::offsets(ofA.low + ofB.low, ofA.high + ofB.high);
    if (dependence == Difference)
      return Bound::offsets(ofA.low - ofB.high, ofA.high - ofB.low);
    if (dependence == Product)
      return product(number(a), ofA, number(b), ofB);
    if (dependence == LeftShift && !b.bound)
      return product(0, ofA, std::exp2(number(b)), ofB);

    std::optional<Values> as = everyValue(a), bs = everyValue(b);
    if (dependence == SignedOrder || dependence == UnsignedOrder) {
      bool isSigned = dependence == SignedOrder;
      as = as.value_or(turningPoints(a, isSigned));
      bs = bs.value_or(turningPoints(b, isSigned));
    }
    if (as && bs) {
      std::optional<Values> results = on(use, *as, *bs);
      return results ? enclosing(use.result, *results) : Bound::anyInteger();
    }
    if (dependence == Bitwise)
      return bitwise(use);
    auto areApart = [&](bool isSigned) {
      return a.range(isSigned).second < b.range(isSigned).first ||
             b.range(isSigned).second < a.range(isSigned).first;
    };
    return dependence == Equality && (areApart(true) || areApart(false))
               ? Bound::offsets(0, 0)
               : Bound::anyInteger();
  }
};

Bound boundOfSelect(const Use &use) {
  const Bounded &condition = use.operands[0];
  bool holds = condition.bits != 0;
  const Bounded &taken = use.operands[holds ? 1 : 2];
  const Bounded &other = use.operands[holds ? 2 : 1];
  auto [least, greatest] = condition.range(/*isSigned=*/false);
  bool isCertain = least == greatest || other.isPoison;
  std::optional<ElementType> type = use.latitude.type;
  if (type && type->width == taken.width) {
    Bound bound = taken.asFloat(*type);
    if (!isCertain)
      bound.include(other.asFloat(*type));
    return bound;
  }
  if (isCertain)
    return taken.bound.value_or(Bound::offsets(0, 0));
  Bound best = Bound::anyInteger();
  for (bool isSigned : {true, false}) {
    auto a = taken.range(isSigned), b = other.range(isSigned);
    Bound bound = use.result.within(std::min(a.first, b.first),
                                    std::max(a.second, b.second), isSigned);
    if (bound.high - bound.low < best.high - best.low)
      best = bound;
  }
  return best;
}

} // namespace

Primitive opaque() {
  return {[](const Use &use) {
    bool areCertain = llvm::all_of(use.operands, [](const Bounded &operand) {
      Bound offsets = operand.asInteger();
      return offsets.low == offsets.high;
    });
    return areCertain ? Bound::offsets(0, 0) : Bound::anyInteger();
  }};
}

Primitive passing() {
  return {[](const Use &use) {
    return use.operands[0].bound.value_or(Bound::offsets(0, 0));
  }};
}

Primitive selecting() { return {boundOfSelect}; }

Primitive resizing(bool isSigned) {
  return {[=](const Use &use) {
    const Bounded &value = use.operands[0];
    if (use.result.width < value.width)
      return value.asInteger();
    auto [least, greatest] = value.range(isSigned);
    return use.result.within(least, greatest, isSigned);
  }};
}

Primitive onIntegers(IntegerFunction function, Dependence dependence) {
  return {IntegerOp{function, dependence}};
}

} // namespace bittrue::bounds
