// Bounds through the ops on floats, and the errors that those ops allow.
//
// Every op here is monotonic in each operand on either side of 0, or is dealt
// with apart. So its results at the ends and the zeros of its operands enclose
// all others.
#include "interp/bounds/Primitive.h"

#include <cfloat>

namespace bittrue::bounds {
namespace {

using Points = llvm::SmallVector<double, 8>;

Points pointsOf(const Bound &bound) {
  Points points;
  if (bound.mayBeNan)
    points.push_back(NAN);
  if (!bound.hasNumbers())
    return points;
  points.push_back(bound.low);
  if (std::bit_cast<uint64_t>(bound.low) != std::bit_cast<uint64_t>(bound.high))
    points.push_back(bound.high);
  if (bound.low < 0 && bound.high >= 0)
    points.push_back(-0.0);
  if (bound.low <= 0 && bound.high > 0)
    points.push_back(0.0);
  return points;
}

Bound floatOperand(const Use &use, size_t index, ElementType type) {
  Bound bound = use.operands[index].asFloat(type);
  if (use.latitude.ignoresZeroSign)
    bound.includeBothZeros();
  return bound;
}

/// Takes a bound of exact results to one of the op's.
Bound finished(Bound bound, const Use &use,
               Rounding rounding = Rounding::NearestEven) {
  const Latitude &latitude = use.latitude;
  Bound exact = bound;
  if (bound.hasNumbers()) {
    bound.low = rounded(exact.low, bound.type, rounding);
    bound.high = rounded(exact.high, bound.type, rounding);
  }
  if (latitude.computesWider || latitude.contracts)
    bound.include(exact);
  if (latitude.contracts && !latitude.reorders)
    bound.origin.join({Reason::Rounding, use.site});

  double own = use.result.number(bound.type);
  bound.include(own);
  if (latitude.ignoresZeroSign && bound.low <= 0 && bound.high >= 0) {
    bound.includeBothZeros();
    bound.origin.join({Reason::ZeroSign, use.site});
  }
  if (std::isnan(own))
    bound.origin.join({Reason::NanBits, use.site});
  return bound;
}

struct RealOp {
  ElementType type;
  double (*function)(double, double);
  RealForm form;

  /// An operand as a sum, of one term if it is none.
  static Bound asSum(Bound part) {
    if (part.terms > 0)
      return part;
    part.mass = part.magnitude();
    part.terms = part.mass != 0;
    part.quantum = part.mass == 0 ? INFINITY : 0;
    if (part.low == part.high && std::isnormal(part.mass)) {
      int exponent = 0;
      auto digits = static_cast<uint64_t>(
          std::ldexp(std::frexp(part.mass, &exponent), 53));
      part.quantum = std::ldexp(1, exponent - 53 + std::countr_zero(digits));
    }
    return part;
  }

  /// A sum of n terms is off by at most n - 1 roundings of their magnitudes'
  /// sum, in any order. This adds what that grows by, for both sides.
  void reorderSum(Bound &sum, const Bound &a, const Bound &b) const {
    sum.terms = a.terms + b.terms;
    sum.mass = a.mass + b.mass;
    sum.quantum = std::min(a.quantum, b.quantum);
    sum.slack = a.slack + b.slack;
    // Two terms have one order, unless they are products with a common factor.
    bool hasOrders = sum.terms > 2 || a.reach > 0 || b.reach > 0;
    bool isExact = sum.mass <= 2 * sum.quantum / epsilonOf(type);
    if (hasOrders && !isExact) {
      double error = epsilonOf(type) * (sum.terms - 1) * sum.mass - sum.slack;
      sum.widen(error, error);
      sum.slack += std::max(error, 0.0);
    }
    sum.includeBothZeros();
    if (hasOrders && (sum.mass > largestOf(type) ||
                      mayLeaveRange(std::max(a.reach, b.reach))))
      sum.include(Bound::anyFloat(type));
  }

  void reorderProduct(Bound &product, const Bound &a, const Bound &b) const {
    auto reachOf = [](const Bound &factor) -> float {
      double size = factor.magnitude();
      return factor.reach > 0 ? factor.reach
             : size > 0       ? std::abs(std::log2(size))
                              : 0;
    };
    product.reach = reachOf(a) + reachOf(b);
    // Two factors have one order, but a divisor may become its reciprocal, and
    // a sum may be multiplied out.
    bool hasOrders = a.reach > 0 || b.reach > 0 || form == RealForm::Quotient;
    double size = hasOrders ? product.magnitude() : 0;
    if (a.terms > 1 || b.terms > 1)
      size = form == RealForm::Product ? asSum(a).mass * asSum(b).mass
                                       : asSum(a).mass / b.magnitude();
    // The only partial result of a lone quotient is the reciprocal.
    bool isLone = form == RealForm::Quotient && a.reach == 0 && b.reach == 0 &&
                  a.terms <= 1;
    if (isLone && size > 0)
      size = std::max(size, leastNormalOf(type));
    product.widen(2 * epsilonOf(type) * size, 2 * epsilonOf(type) * size);
    if (hasOrders && mayLeaveRange(isLone ? reachOf(b) : product.reach))
      product.include(Bound::anyFloat(type));
  }

  /// Whether `result`, the op on two doubles, was rounded.
  bool isRounded(double x, double y, double result) const {
    if (form == RealForm::Product)
      return std::fma(x, y, -result) != 0;
    if (form == RealForm::Quotient)
      return std::fma(result, y, -x) != 0;
    double added = function(0, y);
    return result - x != added || result - added != x;
  }

  /// Whether in some order a partial product may overflow or underflow.
  bool mayLeaveRange(float reach) const {
    return reach >= FloatFormat::of(type).bias() - 1;
  }

  bool isSignalling(const Bounded &value) const {
    uint64_t quiet = FloatFormat::of(type).quietNan();
    return std::isnan(value.number(type)) && (value.bits & quiet) != quiet;
  }

  Bound operator()(const Use &use) const {
    using enum RealForm;
    Bound a = floatOperand(use, 0, type), b = floatOperand(use, 1, type);
    Bound result{.type = type}, quotients;
    // No double holds the exact result of two others.
    bool keepsDigits = type.width == 64 && form <= Quotient &&
                       (use.latitude.computesWider || use.latitude.contracts);
    Points as = pointsOf(a), bs = pointsOf(b);
    for (double x : as)
      for (double y : use.areSame ? llvm::ArrayRef(x) : bs) {
        double value = function(x, y);
        result.include(value);
        if (keepsDigits && std::isfinite(value) && isRounded(x, y, value))
          result.include(Bound{std::nextafter(value, -INFINITY),
                               std::nextafter(value, INFINITY)});
        if (form == Remainder)
          quotients.include(std::trunc(x / y));
      }
    if (quotients.low < quotients.high)
      result.include(Bound{a.low < 0 ? -b.magnitude() : 0,
                           a.high > 0 ? b.magnitude() : 0});

    if (use.latitude.reorders && form <= Quotient) {
      form == Sum ? reorderSum(result, asSum(a), asSum(b))
                  : reorderProduct(result, a, b);
      result.origin = {Reason::Order, use.site};
    }
    if (form == OpenChoice) {
      if ((a.contains(0.0) && b.contains(-0.0)) ||
          (a.contains(-0.0) && b.contains(0.0))) {
        result.includeBothZeros();
        result.origin = {Reason::ZeroSign, use.site};
      }
      if (llvm::any_of(use.operands, [&](const Bounded &each) {
            return isSignalling(each);
          })) {
        result.mayBeNan = true;
        result.origin = {Reason::NanBits, use.site};
      }
    }
    return finished(result, use);
  }
};

/// MLIR gives its `math` functions no accuracy. Another library's result is
/// taken to be right to so many units in the last place, for arguments that are
/// off by so many. Narrow types are computed in wider ones, or else have no
/// digits to spare.
constexpr double resultUlps = 16, narrowResultUlps = 2, argumentUlps = 2;

bool isPeriodic(llvm::StringRef function) {
  return llvm::is_contained({"sin", "cos", "sincos", "tan"}, function);
}

struct MathOp {
  ElementType type;
  const semantics::MathFunction &function;

  void addError(Bound &result, const Use &use) const {
    ElementType precision = use.latitude.type.value_or(type);
    double epsilon = epsilonOf(precision), tiny = leastNormalOf(precision);
    double ulps = !use.latitude.approximates ? 1
                  : precision.width == 16    ? narrowResultUlps
                                             : resultUlps;
    auto errorAt = [&](double value) {
      return ulps * epsilon * std::max(std::abs(value), tiny);
    };
    bool isPositive = result.low >= 0;
    result.widen(errorAt(result.low), errorAt(result.high));
    if (isPositive)
      result.low = std::max(result.low, -0.0);
    if (!use.latitude.approximates)
      return;
    result.origin = {Reason::Rounding, use.site};
    // Results that are subnormal in 32 bits may be flushed.
    if (tiny < 1e-30 && result.low < tiny && result.high > -tiny)
      result.include(Bound{-0.0, 0.0});
    // These are commonly computed from `exp`, `log` or `erf` near 1.
    if (llvm::is_contained(
            {"tanh", "sinh", "expm1", "asinh", "atanh", "log1p", "erfc"},
            llvm::StringRef(use.latitude.function)))
      result.widen(2 * epsilon, 2 * epsilon);
  }

  /// `fma` may be taken apart, so that its product rounds.
  void addUnfusing(Bound &result, const Use &use) const {
    double product = use.operands[0].asFloat(type).magnitude() *
                     use.operands[1].asFloat(type).magnitude();
    double error = epsilonOf(type) * std::max(product / 2, leastNormalOf(type));
    result.widen(error, error);
    if (product > largestOf(type))
      result.include(Bound::anyFloat(type));
    result.origin = {Reason::Rounding, use.site};
  }

  /// Adds the peaks and poles between the ends of the argument.
  static void addTurns(Bound &result, const Bound &argument,
                       llvm::StringRef name) {
    if (!isPeriodic(name) || !(argument.low < argument.high))
      return;
    double length = argument.high - argument.low;
    if (name == "tan") {
      if (length > 3 || std::tan(argument.low) > std::tan(argument.high))
        result.include(Bound{-INFINITY, INFINITY});
      return;
    }
    // The curve bends by at most 1.
    result.low = std::max(result.low - length * length / 8, -1.0);
    result.high = std::min(result.high + length * length / 8, 1.0);
  }

  Bound operator()(const Use &use) const {
    const Latitude &latitude = use.latitude;
    Bound result{.type = type}, first;
    auto evaluate = [&](double ulps) {
      std::array<Points, 3> points{{{0}, {0}, {0}}};
      for (size_t index = 0; index < use.operands.size(); ++index) {
        Bound argument = floatOperand(use, index, type);
        double error = ulps * epsilonOf(latitude.type.value_or(type));
        // Nobody takes whole turns off an angle in 16 bits.
        if (isPeriodic(latitude.function))
          error = std::min(error, ulps * FLT_EPSILON);
        argument.widen(error * std::abs(argument.low),
                       error * std::abs(argument.high));
        points[index] = pointsOf(argument);
        if (index == 0)
          first = argument;
      }
      for (double a : points[0])
        for (double b : points[1])
          for (double c : points[2])
            // Moving an argument does not take it out of the domain.
            if (double value = function(a, b, c); !ulps || !std::isnan(value))
              result.include(value);
    };
    evaluate(0);
    if (latitude.function == "fma") {
      if (latitude.approximates)
        addUnfusing(result, use);
      return finished(result, use);
    }
    // A processor's estimate of a root takes a subnormal number for 0.
    if (latitude.contracts && latitude.approximates &&
        llvm::StringRef(latitude.function).ends_with("sqrt") &&
        first.high > 0 && first.low < leastNormalOf(type) && type.width > 16)
      result.include(Bound::anyFloat(type));
    if (latitude.approximates)
      evaluate(argumentUlps);
    addTurns(result, first, latitude.function);
    // Where the argument leaves the domain, the function goes to its edge.
    if (result.mayBeNan && first.low < first.high)
      for (double edge : {-1.0, 1.0})
        if (first.contains(edge) && use.operands.size() == 1)
          result.include(function(edge, 0.0, 0.0));
    bool isMoved = llvm::any_of(use.operands, [](const Bounded &each) {
      return each.bound.has_value();
    });
    if (latitude.approximates || (isMoved && !latitude.function.empty()))
      addError(result, use);
    return finished(result, use);
  }
};

Bound boundOfComparison(const Use &use, ElementType type, unsigned relations) {
  using namespace semantics;
  Bound a = use.operands[0].asFloat(type), b = use.operands[1].asFloat(type);
  unsigned possible = a.mayBeNan || b.mayBeNan ? unsigned{Unordered} : 0;
  if (a.hasNumbers() && b.hasNumbers()) {
    possible |= a.low <= b.high && b.low <= a.high ? unsigned{Same} : 0;
    possible |= !use.areSame && a.low < b.high ? unsigned{Less} : 0;
    possible |= !use.areSame && a.high > b.low ? unsigned{Greater} : 0;
  }
  return use.result.within((possible & ~relations) == 0,
                           (possible & relations) != 0, /*isSigned=*/false);
}

Bound boundOfConversion(const Use &use, ElementType from, ElementType to,
                        Rounding rounding) {
  if (!from.isFloat()) {
    auto [least, greatest] = use.operands[0].range(from.isSigned);
    auto toDouble = [&](const BigInt &integer, Rounding way) {
      return std::bit_cast<double>(roundToFloat(
          integer, -from.fraction, ElementType::floating(64), way));
    };
    bool isCertain = least == greatest && !use.latitude.computesWider;
    double own = use.result.number(to);
    return finished({isCertain ? own : toDouble(least, Rounding::Down),
                     isCertain ? own : toDouble(greatest, Rounding::Up), to},
                    use);
  }
  Bound source = floatOperand(use, 0, from);
  if (to.isFloat())
    return finished({source.low, source.high, to, source.mayBeNan}, use,
                    rounding);

  auto toInteger = [&](double value) {
    return to.kind == ElementType::Kind::Fixed
               ? std::floor(std::ldexp(value, to.fraction))
               : std::trunc(value);
  };
  double own = toInteger(use.operands[0].number(from));
  double low = toInteger(source.low), high = toInteger(source.high);
  double beyond = std::ldexp(1, to.width - to.isSigned);
  bool fits = to.kind == ElementType::Kind::Fixed ||
              (low >= (to.isSigned ? -beyond : 0) && high < beyond);
  return source.mayBeNan || !std::isfinite(high - low) || !fits
             ? Bound::anyInteger()
             : Bound::offsets(low - own, high - own);
}

} // namespace

Primitive onReals(ElementType type, double (*function)(double, double),
                  RealForm form) {
  return {RealOp{type, function, form}, /*isSource=*/true};
}

Primitive comparingReals(ElementType type, unsigned relations) {
  return {
      [=](const Use &use) { return boundOfComparison(use, type, relations); }};
}

Primitive calling(ElementType type, const semantics::MathFunction &function) {
  return {MathOp{type, function}, /*isSource=*/true};
}

Primitive converting(ElementType from, ElementType to, Rounding rounding) {
  return {[=](const Use &use) {
            return boundOfConversion(use, from, to, rounding);
          },
          /*isSource=*/to.isFloat()};
}

} // namespace bittrue::bounds
