// TOSA's integer operators on sums, in the steps of the specification.
#pragma once

#include "interp/tosa/Instruction.h"
#include "prove/run/Run.h"

namespace bittrue::prove {

/// One execution of an operator, whose shapes and attributes are known to be
/// legal.
struct TosaCall {
  Run &run;
  uint32_t site;
  std::vector<Array> operands;
  const std::vector<uint64_t> *attributes;
  ElementType type;
  Shape shape;
  /// The result's numbers, in row-major order.
  std::vector<Sum> cells = {};
  /// Under which a REQUIRE fails.
  std::vector<Id> breaches = {};
  Terms &terms = run.terms;

  spec::Ints ints(size_t attribute) const {
    return {reinterpret_cast<const int64_t *>(attributes[attribute].data()),
            attributes[attribute].size()};
  }
  Sum at(size_t operand, int64_t cell, bool isSigned) {
    const Array &array = operands[operand];
    return run.values.number(array.cells[cell], array.type.width, isSigned);
  }
  Sum at(size_t operand, int64_t cell) {
    return at(operand, cell, operands[operand].type.isSigned);
  }
  void forbid(const Sum &condition) {
    if (!condition.is(0))
      breaches.push_back(terms.intern(condition));
  }
  /// The number, which is required to fit that many signed bits.
  Sum fitting(const Sum &number, unsigned width) {
    forbid(terms.outside(number, Interval::ofType(width, true)));
    return terms.wrap(number, width, true);
  }
  Sum clamped(const Sum &number, const Interval &range) {
    return terms.min(terms.max(number, range.low), range.high);
  }

  Sum scale32(const Sum &value, const Sum &multiplier, const Sum &shift,
              bool doubleRound);
  Sum scale16(const Sum &value, const Sum &multiplier, const Sum &shift);
};

using TosaOperator = void (*)(TosaCall &);
/// By the name without its dialect; null if there is none.
TosaOperator tosaOperatorNamed(llvm::StringRef name);

} // namespace bittrue::prove
