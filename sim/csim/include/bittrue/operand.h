// One description of everything that can meet a number in an expression, so
// that each operator and each constructor is a single template.
#pragma once

#include "word.h"

enum ap_q_mode {
  AP_RND,
  AP_RND_ZERO,
  AP_RND_MIN_INF,
  AP_RND_INF,
  AP_RND_CONV,
  AP_TRN,
  AP_TRN_ZERO
};
enum ap_o_mode { AP_SAT, AP_SAT_ZERO, AP_SAT_SYM, AP_WRAP, AP_WRAP_SM };
enum BaseMode { AP_BIN = 2, AP_OCT = 8, AP_DEC = 10, AP_HEX = 16 };

template <int Width>
struct ap_int;
template <int Width>
struct ap_uint;
template <int Width, int Whole, ap_q_mode Rounding = AP_TRN,
          ap_o_mode Overflow = AP_WRAP, int Saturated = 0>
struct ap_fixed;
template <int Width, int Whole, ap_q_mode Rounding = AP_TRN,
          ap_o_mode Overflow = AP_WRAP, int Saturated = 0>
struct ap_ufixed;
struct half;

namespace bittrue_ap {

/// The class of a number of either family and sign.
template <bool IsFixed, bool Signed>
struct Family;
template <>
struct Family<false, true> {
  template <int Width, int>
  using Of = ap_int<Width>;
};
template <>
struct Family<false, false> {
  template <int Width, int>
  using Of = ap_uint<Width>;
};
template <>
struct Family<true, true> {
  template <int Width, int Whole>
  using Of = ap_fixed<Width, Whole>;
};
template <>
struct Family<true, false> {
  template <int Width, int Whole>
  using Of = ap_ufixed<Width, Whole>;
};

template <bool IsFixed, int Width, int Whole, bool Signed>
using Number = typename Family<IsFixed, Signed>::template Of<Width, Whole>;

/// The vendor has fewer operators for the bits of a fixed-point number than for
/// those of an integer, so references to them are kinds of their own.
enum class Kind {
  None,
  Real,
  Native,
  FixedBit,
  Bit,
  FixedRange,
  Range,
  Concat,
  Int,
  Fixed
};

/// Templates ask these and those of `Kinds`, since comparing enumerators there
/// would try every global `operator==` at each instantiation.
template <Kind Which>
struct OfKind {
  static constexpr Kind kind = Which;
  static constexpr bool isOperand = Which != Kind::None;
  static constexpr bool isReal = Which == Kind::Real;
  static constexpr bool isNative = Which == Kind::Native;
  /// A native integer is passed by value, so that it may be a `static const`
  /// member that is defined nowhere. A number is not: it must be read only once
  /// the other operand has been evaluated.
  static constexpr bool isByValue = BITTRUE_UNLESS_LEAN(isNative ||) false;
  static constexpr bool isReference = Which > Kind::Native &&Which < Kind::Int;
  static constexpr bool isBit = Which == Kind::FixedBit || Which == Kind::Bit;
  static constexpr bool isConcat = Which == Kind::Concat;
  static constexpr bool isInt = Which == Kind::Int;
  static constexpr bool isFixed = Which == Kind::Fixed;
  static constexpr bool isNumber = isInt || isFixed;
};

/// How a word is read. An integer is a fixed-point number with no fraction.
struct Format {
  int width;
  /// The bits before the point, which may be negative or exceed `width`.
  int whole;
  bool isSigned;

  constexpr int fraction() const { return width - whole; }
};

/// What a class of these headers names as its `ap_operand`. `SourceSigned` is
/// the sign of the number that a range was taken from.
template <Kind Which, int Width = 0, int Whole = 0, bool Signed = false,
          bool SourceSigned = Signed>
struct Described : OfKind<Which> {
  static constexpr Format format = {Width, Whole, Signed};
  static constexpr int fraction = Width - Whole;
  static constexpr Format sourceFormat = {Width, Whole, SourceSigned};
};

template <class Type, class = int>
struct Operand : Described<Kind::None> {};

template <class Type>
struct Operand<Type, If<Type::ap_operand::isOperand>> : Type::ap_operand {};

template <class Type>
struct Operand<
    Type, If<__is_floating_point(Type) || __is_same(__remove_cv(Type), half)>>
    : Described<Kind::Real> {};

template <class Type>
struct Operand<Type, If<__is_integral(Type)>>
    : Described<Kind::Native,
                __is_same(__remove_cv(Type), bool) ? 1 : 8 * sizeof(Type),
                __is_same(__remove_cv(Type), bool) ? 1 : 8 * sizeof(Type),
                __is_signed(Type)> {};

template <class Type>
struct Operand<Type, If<__is_enum(Type) && !__is_scoped_enum(Type)>>
    : Operand<decltype(+Type())> {};

/// The word of any operand but a floating-point one.
template <class Type>
constexpr Type bitsOf(const volatile Bits<Type> &number) {
  return const_cast<const Bits<Type> &>(number).V;
}
template <class Type, If<Operand<Type>::isNative> = 0>
constexpr auto bitsOf(Type value) {
  constexpr Format format = Operand<Type>::format;
  return Word<format.width, format.isSigned>(value);
}
template <class Type, If<Operand<Type>::isReference> = 0>
constexpr auto bitsOf(const Type &reference) {
  return reference.bits();
}

/// Whether a pair has the exact, widening operators.
constexpr bool widens(Kind a, Kind b) {
  if (a < b)
    return widens(b, a);
  if (a == Kind::Concat)
    return b == a;
  return (a == Kind::Range || a >= Kind::Int) &&
         (b == Kind::Native || b == Kind::Range || b >= Kind::Int ||
          (b == Kind::Bit && a == Kind::Int));
}

/// Whether `own` is a reference that meets `other` as a native integer. The
/// pairs that neither widen nor decay, such as a bit and an `int`, both convert
/// and get C's operators.
constexpr bool decays(Kind own, Kind other) {
  return own > Kind::Native && own < Kind::Int && !widens(own, other) &&
         widens(Kind::Native, other);
}

/// Keyed by kinds, not by types, so that it is instantiated only a few times.
template <Kind Left, Kind Right>
struct Kinds {
  static constexpr Kind left = Left;
  static constexpr Kind right = Right;
  static constexpr bool is(Kind a, Kind b) {
    return (left == a && right == b) || (left == b && right == a);
  }

  static constexpr bool isExact = widens(left, right);
  static constexpr bool isFixed = left == Kind::Fixed || right == Kind::Fixed;
  static constexpr bool areIntegers = isExact && !isFixed;
  /// A native integer shifted by an ap_int stays native.
  static constexpr bool shifts = isExact && (left == Kind::Fixed || !isFixed) &&
                                 (left != Kind::Native || right == Kind::Range);
  static constexpr bool isRetyped =
      is(Kind::Range, Kind::Int) ||
      (left == Kind::Native && right >= Kind::Int);
  static constexpr bool leftDecays = decays(left, right);
  static constexpr bool rightDecays = decays(right, left);

  /// Whether a comparison sees only the low 64 bits of the right operand.
  static constexpr bool comparesLow =
      right == Kind::Concat ? left > Kind::Bit &&left != Kind::Int
                            : right == Kind::Range &&
                                  (left == Kind::Concat || left == Kind::Fixed);
  /// A native integer with a range or a concatenation on its right gets C's.
  static constexpr bool compares =
      left >= Kind::Native && right >= Kind::Native && !comparesLow &&
      (left > Kind::Bit || right == Kind::FixedRange || right >= Kind::Int);

  static constexpr bool passesLeft = OfKind<Left>::isByValue;
  static constexpr bool passesRight = OfKind<Right>::isByValue;
  static constexpr bool passesNeither = !passesLeft && !passesRight;
};

template <class Left, class Right>
using Pair = Kinds<Operand<Left>::kind, Operand<Right>::kind>;

/// Defines a binary operator for each way of passing its operands, by
/// `define(left type, right type, member of Pair that must hold, ...)`.
#define BITTRUE_EACH_PASSING(define, ...)                                      \
  define(const Left &, const Right &, passesNeither, __VA_ARGS__)              \
      BITTRUE_UNLESS_LEAN(                                                     \
          define(const Left &, Right, passesRight, __VA_ARGS__)                \
              define(Left, const Right &, passesLeft, __VA_ARGS__))

/// The native integer that a reference turns into.
template <class Type>
constexpr auto decayed(const Type &reference) {
  auto bits = reference.bits();
  if constexpr (Operand<Type>::isBit) {
    return bool(bits);
#ifdef BITTRUE_AP_MENDED
  } else if constexpr (sizeof bits > sizeof(ap_ulong)) {
    ap_uint<Operand<Type>::format.width> whole;
    whole.V = BITTRUE_FAULTY(WideReference, bits & UINT64_MAX, bits);
    return whole;
#endif
  } else {
    return ap_ulong(bits);
  }
}

} // namespace bittrue_ap
