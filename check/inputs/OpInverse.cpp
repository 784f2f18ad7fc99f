#include "check/inputs/OpInverse.h"

#include "data/Float.h"
#include "ir/Signedness.h"
#include "ir/Types.h"
#include "ir/tosa/Values.h"
#include "support/Limits.h"

#include "mlir/IR/BuiltinTypes.h"

#include <cmath>

using namespace mlir;

namespace bittrue {
namespace {

/// Of the pairs of two lists, no more are computed.
constexpr size_t mostPairs = 4096;

ElementType readingOf(Value value) {
  return elementTypeOf(value.getType())
      .value_or(ElementType::integer(64, true));
}

/// The number that the same bits are in another type.
std::optional<Dyadic> reread(const Dyadic &number, ElementType from,
                             ElementType to) {
  if (from.isFloat() == to.isFloat())
    return number;
  if (from.isFloat())
    return Dyadic(number.toFloat(from));
  BigInt bits = number.floor() & ((BigInt(1) << to.width) - 1);
  return Dyadic::of(floatValue(static_cast<uint64_t>(bits), to));
}

std::optional<Dyadic> combine(OpRole role, const Dyadic &a, const Dyadic &b) {
  std::optional<int> amount = b.count(limits::width);
  switch (role) {
  case OpRole::Add:
    return a + b;
  case OpRole::Subtract:
    return a - b;
  case OpRole::Multiply:
    return a * b;
  case OpRole::Divide:
    return b.isZero() ? std::nullopt : std::optional(a / b);
  case OpRole::ShiftLeft:
    return amount ? std::optional(a.scaled(*amount)) : std::nullopt;
  case OpRole::ShiftRight:
    return amount ? std::optional(a.scaled(-*amount)) : std::nullopt;
  case OpRole::Xor:
    return Dyadic(a.floor() ^ b.floor());
  default:
    return std::nullopt;
  }
}

bool isBinary(Operation *op) {
  return roleOf(op) >= OpRole::Add && roleOf(op) <= OpRole::Xor &&
         op->getNumOperands() >= 2;
}

void keep(Numbers &numbers, const std::optional<Dyadic> &number) {
  if (number && !number->isOutsized() && numbers.size() < mostPairs)
    numbers.push_back(*number);
}

/// Where a fraction is dropped, a comparison may tip a whole step away.
Numbers withNextSteps(const Numbers &numbers, ElementType type) {
  Numbers all = numbers;
  Dyadic step(1, -type.fraction);
  for (const Dyadic &number : numbers) {
    keep(all, number + step);
    keep(all, number - step);
  }
  return all;
}

std::optional<Dyadic> undoBinary(OpRole role, bool isLeft, const Dyadic &result,
                                 const Dyadic &other) {
  using enum OpRole;
  if (!isLeft && (role == Subtract || role == Divide))
    return combine(role, other, result);
  if (!isLeft && (role == ShiftLeft || role == ShiftRight))
    return std::nullopt;
  return combine(role == Add          ? Subtract
                 : role == Subtract   ? Add
                 : role == Multiply   ? Divide
                 : role == Divide     ? Multiply
                 : role == ShiftLeft  ? ShiftRight
                 : role == ShiftRight ? ShiftLeft
                                      : role,
                 result, other);
}

std::optional<Numbers> undoBinary(Operation *op, Value operand, Numbers results,
                                  NumbersOf numbersOf) {
  OpRole role = roleOf(op);
  bool isLeft = operand == op->getOperand(0);
  Value other = op->getOperand(isLeft);
  Numbers before;
  if (other == operand && role == OpRole::Multiply) {
    for (const Dyadic &result : results)
      keep(before, Dyadic::of(std::sqrt(result.toDouble())));
    return before;
  }
  const KnownNumbers &known = numbersOf(other);
  if (known.numbers.empty() && (isLeft || role != OpRole::Subtract))
    return std::nullopt;
  if (!known.isConstant)
    for (const Dyadic &result : results)
      keep(before, !isLeft && role == OpRole::Subtract ? -result : result);
  if (!readingOf(operand).isFloat() &&
      (role == OpRole::Divide || role == OpRole::ShiftRight))
    results = withNextSteps(results, readingOf(operand));
  for (const Dyadic &constant : known.numbers)
    for (const Dyadic &result : results) {
      if (before.size() == mostPairs)
        return before;
      keep(before, undoBinary(role, isLeft, result, constant));
    }
  return before;
}

} // namespace

std::optional<KnownNumbers> foldOp(Operation *op, NumbersOf numbersOf) {
  OpRole role = roleOf(op);
  KnownNumbers folded;
  if (isBinary(op)) {
    const KnownNumbers &left = numbersOf(op->getOperand(0));
    const KnownNumbers &right = numbersOf(op->getOperand(1));
    folded.isConstant = left.isConstant && right.isConstant &&
                        left.numbers.size() * right.numbers.size() <= mostPairs;
    if (folded.isConstant)
      for (const Dyadic &a : left.numbers)
        for (const Dyadic &b : right.numbers)
          keep(folded.numbers, combine(role, a, b));
    return folded;
  }
  if (role < OpRole::Cast || role > OpRole::Negate || !op->getNumOperands())
    return std::nullopt;
  Value operand = op->getOperand(0);
  ElementType from = readingOf(operand), to = readingOf(op->getResult(0));
  StringRef name = op->getName().stripDialect();
  bool isUnsigned =
      llvm::is_contained({"extui", "uitofp", "index_castui", "zext"}, name) ||
      !from.isSigned ||
      (name == "int_to_fixed" && operand.getDefiningOp() &&
       isMarked(operand.getDefiningOp()));
  folded.isConstant = numbersOf(operand).isConstant;
  for (const Dyadic &number : numbersOf(operand).numbers)
    keep(folded.numbers,
         role == OpRole::Negate    ? -number
         : role == OpRole::Bitcast ? reread(number, from, to)
         : isUnsigned && number.isNegative()
             ? number + Dyadic(1, static_cast<int>(from.width) - from.fraction)
             : number);
  return folded;
}

std::optional<Numbers> undoOp(Operation *op, Value operand,
                              const Numbers &results, NumbersOf numbersOf) {
  if (isBinary(op))
    return undoBinary(op, operand, results, numbersOf);
  ElementType from = readingOf(operand), to = readingOf(op->getResult(0));
  Numbers before;
  auto each = [&](auto inverse) {
    for (const Dyadic &result : results)
      keep(before, inverse(result));
    return before;
  };
  auto eachReal = [&](auto inverse) {
    return each([&](const Dyadic &result) {
      return Dyadic::of(inverse(result.toDouble()));
    });
  };
  switch (OpRole role = roleOf(op)) {
  case OpRole::Floor:
    if (!from.isFloat() && (to.isFloat() || from.fraction <= to.fraction))
      return std::nullopt;
    before = withNextSteps(results, to);
    // It may round to the nearest.
    each([&](const Dyadic &x) { return x - Dyadic(1, -to.fraction - 1); });
    return each(
        [&](const Dyadic &x) { return x + Dyadic(1, -to.fraction - 1); });
  case OpRole::Bitcast:
    return each([&](const Dyadic &x) { return reread(x, to, from); });
  case OpRole::Absolute:
    before = results;
    [[fallthrough]];
  case OpRole::Negate:
    return each([](const Dyadic &x) { return -x; });
  case OpRole::Slice:
    for (const Dyadic &low : numbersOf(op->getOperand(2)).numbers)
      each([&](const Dyadic &x) { return combine(OpRole::ShiftLeft, x, low); });
    return before;
  case OpRole::Quantize:
  case OpRole::Dequantize: {
    bool isTo = role == OpRole::Quantize;
    auto type = quantizationOf((isTo ? op->getResult(0) : operand).getType());
    if (!type)
      return std::nullopt;
    double scale = type->scales.front();
    auto zero = static_cast<double>(type->zeroPoints.front());
    return eachReal(
        [&](double x) { return isTo ? (x - zero) * scale : x / scale + zero; });
  }
  case OpRole::Sqrt:
    return each([](const Dyadic &x) { return x * x; });
  case OpRole::Exp:
    return eachReal([](double x) { return std::log(x); });
  case OpRole::Log:
    return eachReal([](double x) { return std::exp(x); });
  default:
    return std::nullopt;
  }
}

} // namespace bittrue
