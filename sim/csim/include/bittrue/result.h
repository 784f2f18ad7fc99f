// The type of each binary operator's result, which is wide enough to be exact.
#pragma once

#include "operand.h"

namespace bittrue_ap {

enum class Rule { Sum, Difference, Product, Quotient, Remainder, Logic, Shift };

/// The smallest format that holds every value of both.
constexpr Format unite(Format a, Format b) {
  int whole = larger(a.whole + (b.isSigned && !a.isSigned),
                     b.whole + (a.isSigned && !b.isSigned));
  return {whole + larger(a.fraction(), b.fraction()), whole,
          a.isSigned || b.isSigned};
}

constexpr Format resultFormat(Rule rule, Format a, Format b) {
  Format both = unite(a, b);
  switch (rule) {
  case Rule::Sum:
  case Rule::Difference:
    return {both.width + 1, both.whole + 1,
            both.isSigned || rule == Rule::Difference};
  case Rule::Product:
    return {a.width + b.width, a.whole + b.whole, both.isSigned};
  case Rule::Quotient:
    return {a.width + b.isSigned + larger(b.fraction(), 0),
            a.whole + b.isSigned + b.fraction(), both.isSigned};
  case Rule::Remainder: {
    int width = smaller(a.width, b.width + (a.isSigned && !b.isSigned));
    return {width, width, a.isSigned};
  }
  case Rule::Logic:
    return both;
  case Rule::Shift:
    break;
  }
  return a;
}

template <Rule Which, class Left, class Right,
          bool IsRetyped = Pair<Left, Right>::isRetyped,
          bool IsFixed = Pair<Left, Right>::isFixed>
struct Result {
  static constexpr Format format =
      resultFormat(Which, Operand<Left>::format, Operand<Right>::format);
  using Exact = Number<IsFixed, format.width, format.whole, format.isSigned>;
  using Declared = Exact;
};

/// In two cases the vendor converts the exact result to another type. A native
/// integer on the left is typed as if on the right, which shows in `/` and `%`,
/// and a range that meets an ap_int counts as signed if its source is.
template <Rule Which, class Left, class Right, bool IsFixed>
struct Result<Which, Left, Right, true, IsFixed>
    : Result<Which, Left, Right, false> {
  static constexpr Format declared =
      Operand<Left>::isNative
          ? resultFormat(Which, Operand<Right>::format, Operand<Left>::format)
          : resultFormat(Which, Operand<Left>::sourceFormat,
                         Operand<Right>::sourceFormat);
  using Declared =
      Number<IsFixed, declared.width, declared.whole, declared.isSigned>;
};

/// A fixed-point number that is shifted keeps its type, modes included.
template <class Left, class Right>
struct Result<Rule::Shift, Left, Right, false, true> {
  using Exact = __remove_cv(Left);
  using Declared = Exact;
};

} // namespace bittrue_ap
