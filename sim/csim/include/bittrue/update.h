// The operators that change their left operand: `+=` and its kin, `++`, `--`.
#pragma once

#include "arithmetic.h"

namespace bittrue_ap {

/// Whether a forwarding reference is bound to a variable that may be changed.
template <class Type>
constexpr bool isVariable =
    __is_lvalue_reference(Type) && !__is_const(__remove_reference_t(Type));

/// What `left op= right` applies. An integer drops a fraction beforehand, and
/// takes a whole range only from a variable that holds one.
template <class Left, class Given, class Right>
constexpr decltype(auto) updateOperand(const Right &right) {
  using To = Operand<Left>;
  using From = Operand<Right>;
  if constexpr (From::isReference && To::isNumber &&
                !(To::isInt && From::kind == Kind::Range && isVariable<Given>))
    return Same<decltype(decayed(right))>(decayed(right));
  else if constexpr (!To::isFixed && From::isFixed)
    return right.to_ap_int_base();
  else if constexpr (!To::isFixed && !From::isInt)
    return Same<Right>(right);
  else
    return right;
}

/// `left *= right` fills the limbs above the product with the sign of `right`,
/// even if `right` has lost that sign on its way into the type of `left`.
template <class Left, class Right>
constexpr Left productInPlace(const Left &left, const Right &right) {
  using Word = typename Left::Word;
  auto limbs = [](Word word) {
    return (larger(activeBits(Unsigned<Word>(word)), 1) + 63) / 64;
  };
  Left product = left * right;
  Word fill = shifted(Word(right < 0 ? -1 : 0),
                      64 * (limbs(left.V) + limbs(Left(right).V)));
  product.V = BITTRUE_FAULTY(
      WideProduct, wrapped<Word>(product.V | fill, Left::width), product.V);
  return product;
}

enum class Update { Other, Product, Remainder, Logic, Shift };

/// `left op= right`, where `apply` is `op`. `GivenLeft` and `GivenRight` are
/// the operands' types as forwarding references deduce them.
template <Update Which, class GivenLeft, class GivenRight, class Left,
          class Right, class Apply>
constexpr void update(Left &left, const Right &right, Apply apply) {
  using To = Operand<Left>;
  using From = Operand<Right>;
  decltype(auto) operand = updateOperand<Left, GivenRight>(right);
  if constexpr (Which == Update::Logic && To::kind == Kind::Range &&
                (From::kind == Kind::Range ||
                 (From::isInt &&
                  !(isVariable<GivenLeft> && isVariable<GivenRight>)))) {
    // The vendor applies these to the whole numbers behind the ranges.
    auto whole = left.whole(), exact = whole;
    if constexpr (From::isInt)
      whole = apply(whole, right);
    else
      whole = apply(whole, right.whole());
    left.over(exact) = apply(left, operand);
    left.setWhole(BITTRUE_FAULTY(RangeUpdate, whole.V, exact.V));
  } else if constexpr (Which == Update::Product && To::isInt &&
                       To::format.width > 128 &&
                       From::format.width > To::format.width) {
    left = productInPlace<__remove_cv(Left)>(left, operand);
  } else if constexpr (Which == Update::Shift && To::isFixed &&
                       !__is_same(__remove_cv(Right), unsigned)) {
    left = apply(left, toWord<int>(operand));
  } else {
    left = apply(left, operand);
  }
}

template <Update Which, bool ByValue, class Left, class Right,
          class To = Operand<__remove_reference_t(Left)>,
          class From = Operand<__remove_reference_t(Right)>>
using IfUpdate = If<(To::kind > Kind::Native && From::kind >= Kind::Native &&
                     From::isByValue == ByValue &&
                     !(To::isFixed && Which == Update::Remainder))>;

#define BITTRUE_UPDATE_FROM(Passed, byValue, op, sign, which)                  \
  template <class Left, class Right,                                           \
            IfUpdate<Update::which, byValue, Left, Right> = 0>                 \
  constexpr Left operator sign(Left &&left, Passed right) {                    \
    update<Update::which, Left, Right>(                                        \
        left, right, [](const auto &a, const auto &b) { return a op b; });     \
    return left;                                                               \
  }
#define BITTRUE_UPDATE(...)                                                    \
  BITTRUE_UPDATE_FROM(Right &&, false, __VA_ARGS__)                            \
  BITTRUE_UNLESS_LEAN(BITTRUE_UPDATE_FROM(Right, true, __VA_ARGS__))
BITTRUE_UPDATE(+, +=, Other)
BITTRUE_UPDATE(-, -=, Other)
BITTRUE_UPDATE(*, *=, Product)
BITTRUE_UPDATE(/, /=, Other)
BITTRUE_UPDATE(%, %=, Remainder)
BITTRUE_UPDATE(&, &=, Logic)
BITTRUE_UPDATE(|, |=, Logic)
BITTRUE_UPDATE(^, ^=, Logic)
BITTRUE_UPDATE(<<, <<=, Shift)
BITTRUE_UPDATE(>>, >>=, Shift)
#undef BITTRUE_UPDATE
#undef BITTRUE_UPDATE_FROM

#define BITTRUE_STEP(op, step)                                                 \
  template <class Type, IfNumber<Type> = 0>                                    \
  constexpr Type &operator step(Type &number) {                                \
    number = number op true;                                                   \
    return number;                                                             \
  }                                                                            \
  template <class Type, IfNumber<Type> = 0>                                    \
  constexpr __remove_cv(Type) operator step(Type &number, int) {               \
    __remove_cv(Type) before = number;                                         \
    step number;                                                               \
    return before;                                                             \
  }
BITTRUE_STEP(+, ++)
BITTRUE_STEP(-, --)
#undef BITTRUE_STEP

} // namespace bittrue_ap
