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

/// The vendor's `RType`, by which code names the type of a result.
template <bool IsFixed, int Width, int Whole, bool Signed, int OtherWidth,
          int OtherWhole, bool OtherSigned>
struct ResultTypes {
#define BITTRUE_RESULT_TYPE(name, rule)                                        \
  static constexpr Format name##_format =                                      \
      resultFormat(Rule::rule, {Width, Whole, Signed},                         \
                   {OtherWidth, OtherWhole, OtherSigned});                     \
  static constexpr int name##_w = name##_format.width;                         \
  static constexpr int name##_i = name##_format.whole;                         \
  static constexpr bool name##_s = name##_format.isSigned;                     \
  using name = Number<IsFixed, name##_w, name##_i, name##_s>;
  BITTRUE_RESULT_TYPE(plus, Sum)
  BITTRUE_RESULT_TYPE(minus, Difference)
  BITTRUE_RESULT_TYPE(mult, Product)
  BITTRUE_RESULT_TYPE(div, Quotient)
  BITTRUE_RESULT_TYPE(mod, Remainder)
  BITTRUE_RESULT_TYPE(logic, Logic)
  BITTRUE_RESULT_TYPE(arg1, Shift)
#undef BITTRUE_RESULT_TYPE
};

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
  using Vendors =
      Number<IsFixed, declared.width, declared.whole, declared.isSigned>;
#ifdef BITTRUE_AP_MENDED
  static constexpr Format both =
      unite(declared, Result<Which, Left, Right, false>::format);
  using Declared = Number<IsFixed, both.width, both.whole, both.isSigned>;
#else
  using Declared = Vendors;
#endif
};

#ifdef BITTRUE_AP_MENDED
template <class Types>
constexpr auto declaredResult(const typename Types::Exact &exact) {
  typename Types::Declared result = exact;
  if constexpr (requires { typename Types::Vendors; })
    result.V = BITTRUE_FAULTY(
        ResultType, decltype(result)(typename Types::Vendors(exact)).V,
        result.V);
  return result;
}
#define BITTRUE_DECLARED(exact, ...) declaredResult<__VA_ARGS__>(exact)
#else
#define BITTRUE_DECLARED(exact, ...) exact
#endif

/// A fixed-point number that is shifted keeps its format, and its modes too
/// unless the distance has a native type other than `int` and `unsigned`.
template <class Left, class Right>
struct Result<Rule::Shift, Left, Right, false, true> {
  static constexpr Format format = Operand<Left>::format;
  using Exact =
      Choose<__is_integral(Right) && !__is_same(Right, int) &&
                 !__is_same(Right, unsigned),
             Number<true, format.width, format.whole, format.isSigned>,
             __remove_cv(Left)>;
  using Declared = Exact;
};

} // namespace bittrue_ap
