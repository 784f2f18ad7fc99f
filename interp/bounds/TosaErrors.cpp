#include "interp/bounds/TosaErrors.h"

namespace bittrue::bounds {

/// From the exact result, whose magnitude is `size`.
static double allowedError(llvm::StringRef name, const OperatorCell &cell,
                           double size) {
  double epsilon = epsilonOf(cell.type), x = cell.x.magnitude();
  double ulp = epsilon * std::max(size, leastNormalOf(cell.type));
  double base = cell.type.width == 16 ? 1 : 3;
  if (name == "reduce_product")
    return size * std::expm1(cell.terms * epsilon);
  if (cell.terms && !cell.isWorstCase) {
    // Roundings mostly cancel, but a narrow sum of one sign stops growing.
    double roundings = std::sqrt(cell.terms) * cell.mass;
    if (cell.accumulator.width == 16)
      roundings = std::min(cell.mass / 2, roundings) + cell.terms * size / 4;
    return epsilonOf(cell.accumulator) * roundings;
  }
  // The specification's bound, and half as much for the interpreter's own sum.
  if (cell.terms)
    return 1.5 * epsilon * cell.mass *
           std::ceil(cell.terms *
                     std::sqrt(epsilonOf(cell.accumulator) / epsilon));
  if (name == "resize")
    return cell.mass * std::max(20 * epsilon, 0.006);
  if (name == "exp")
    return ulp * (base + 2 * x);
  if (name == "sigmoid")
    return ulp * 2 * (1 + x);
  if (name == "tanh")
    return std::max(ulp * 4 * (base + 2 * x), epsilon / 2);
  if (name == "log")
    return std::max(5 * ulp, epsilon / 2);
  if (name == "sin" || name == "cos")
    return std::sqrt(epsilon) * (name == "sin" ? 2 * x : 1 + x) +
           // The ends of the argument may have a peak between them.
           std::pow(cell.x.high - cell.x.low, 2) / 8;
  if (name == "pow") {
    double y = cell.y.magnitude();
    double power = y * std::max(std::abs(std::log(cell.x.low)),
                                std::abs(std::log(cell.x.high)));
    double ofPower = epsilon * std::max(5.5 * power, 0.55 * y);
    return size == 0 ? 0
                     : size * std::expm1(ofPower) +
                           ulp * (base + 2 * (power + ofPower));
  }
  return ulp * (name == "erf" ? 5 : name == "reciprocal" ? 1 : 2);
}

void addOperatorError(llvm::StringRef name, const OperatorCell &cell,
                      Bound &result) {
  auto errorAt = [&](double end) {
    double size = std::abs(end), error = allowedError(name, cell, size);
    // The specification's bound grows with the argument of a function that
    // does not, and would soon admit anything.
    if (name == "exp" || name == "sigmoid" || name == "tanh")
      error = std::min(error, 256 * epsilonOf(cell.type) *
                                  std::max(size, name == "tanh" ? 1.0 : 0));
    // One more unit is the interpreter's own.
    return error + epsilonOf(cell.type) * size;
  };
  bool isPositive =
      result.low >= 0 &&
      llvm::is_contained({"exp", "sigmoid", "pow", "rsqrt"}, name);
  result.widen(errorAt(result.low), errorAt(result.high));
  // A subnormal result may be flushed.
  if (double tiny = leastNormalOf(cell.type);
      result.low < tiny && result.high > -tiny) {
    result.include(Bound{-0.0, 0.0});
    if (cell.mass > 0 || !cell.terms)
      result.widen(tiny * epsilonOf(cell.type) * (cell.terms + 1),
                   tiny * epsilonOf(cell.type) * (cell.terms + 1));
  }
  if (isPositive)
    result.low = std::max(result.low, -0.0);
}

} // namespace bittrue::bounds
