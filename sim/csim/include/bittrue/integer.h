// ap_int and ap_uint: their constructors and members. The operators, which they
// share with fixed point, are in arithmetic.h and comparison.h.
#pragma once

#include "reference.h"

namespace bittrue_ap {

/// The members that do not depend on the width, which all the integers of one
/// word type therefore instantiate only once.
template <class Type>
struct IntegerBits : Bits<Type> {
  using RetType = Choose<__is_signed(Type), ap_slong, ap_ulong>;

  /// The only implicit conversion, so C's operators are never ambiguous. As in
  /// the vendor's types it keeps 64 bits, even on the way to `bool` or `float`.
#ifdef BITTRUE_AP_LEAN
  template <class To>
    requires(__is_arithmetic(To))
  constexpr operator To() const {
    return To(RetType(this->V));
  }
#else
  constexpr operator RetType() const { return RetType(this->V); }
#endif

  BITTRUE_NATIVE_GETTERS(this->V)
  float to_float() const { return toReal<float, 8 * sizeof(Type), 0>(this->V); }
  double to_double() const {
    return toReal<double, 8 * sizeof(Type), 0>(this->V);
  }
  template <class Half = half>
  Half to_half() const {
    return to_double();
  }

  constexpr bool operator!() const { return this->V == 0; }
  constexpr bool iszero() const { return this->V == 0; }
  constexpr bool is_zero() const { return this->V == 0; }
  constexpr bool sign() const { return this->V < 0; }
};

/// Any operand that does not bind to a `const IntegerBits &`.
template <class Type>
constexpr bool isOtherOperand =
    Operand<Type>::isOperand && (!Operand<Type>::isInt || __is_volatile(Type));

} // namespace bittrue_ap

// The compiler remembers a constraint, but works out a default at every use.
#if __cplusplus >= 202002L
#define BITTRUE_FROM_OTHER_OPERAND                                             \
  template <class Type>                                                        \
    requires bittrue_ap::isOtherOperand<Type>
#else
#define BITTRUE_FROM_OTHER_OPERAND                                             \
  template <class Type, bittrue_ap::If<bittrue_ap::isOtherOperand<Type>> = 0>
#endif

// Each class has its own constructors, since an inherited one is two functions
// to compile. For the same reason all integers of one word type share one.
#define BITTRUE_INTEGER_CONSTRUCTORS(name)                                     \
  name() = default;                                                            \
  template <class Source>                                                      \
  BITTRUE_CONSTEXPR name(const bittrue_ap::IntegerBits<Source> &number) {      \
    this->V = BITTRUE_WRAP(decltype(this->V), Width, number.V);                \
  }                                                                            \
  BITTRUE_FROM_OTHER_OPERAND                                                   \
  BITTRUE_CONSTEXPR name(const Type &value) {                                  \
    using Own = decltype(this->V);                                             \
    if constexpr (__is_integral(Type))                                         \
      this->V = BITTRUE_WRAP(Own, Width, value);                               \
    else                                                                       \
      this->V = BITTRUE_WRAP(Own, Width, bittrue_ap::toWord<Own>(value));      \
  }                                                                            \
  name(const char *text, int radix = 0)                                        \
      : name(bittrue_ap::parseNumber<Width, Width>(                            \
            text, radix, {Width, true, AP_TRN_ZERO, AP_WRAP, 0})) {}           \
  BITTRUE_VOLATILE_ASSIGNMENT(name)

template <int Width, bool Signed>
struct ap_int_base : bittrue_ap::IntegerBits<bittrue_ap::Word<Width, Signed>> {
  static_assert(Width > 0, "an integer needs at least one bit");
  using ap_operand =
      bittrue_ap::Described<bittrue_ap::Kind::Int, Width, Width, Signed>;
  using Word = bittrue_ap::Word<Width, Signed>;
  static constexpr int width = Width;

  BITTRUE_INTEGER_CONSTRUCTORS(ap_int_base)

  ap_int_base read() const volatile { return *this; }
  void write(const ap_int_base &value) volatile { this->V = value.V; }

  BITTRUE_BIT_ACCESS
  BITTRUE_REDUCTIONS
  constexpr bool test(int index) const { return (*this)[index]; }
  constexpr bool get_bit(int index) const { return (*this)[index]; }
  constexpr void set(int index, bool value = true) { (*this)[index] = value; }
  constexpr void set_bit(int index, bool value) { set(index, value); }
  constexpr void clear(int index) { set(index, false); }
  constexpr void invert(int index) { set(index, !test(index)); }
  constexpr void b_not() { *this = ~this->V; }

  /// These three change the number in place.
  constexpr ap_int_base &reverse() { return *this = range(0, Width - 1); }
  constexpr ap_int_base &lrotate(int count) {
    using namespace bittrue_ap;
    return *this = shifted(bits(), checkedBit(count, Width)) |
                   shifted(bits(), count - Width);
  }
  constexpr ap_int_base &rrotate(int count) {
    return lrotate((Width - bittrue_ap::checkedBit(count, Width)) % Width);
  }

  template <class Low>
  constexpr auto concat(const Low &low) const {
    return operator,(*this, low);
  }

  template <class String = std::string>
  String to_string(int radix = 2, bool withSign = Signed) const {
    return bittrue_ap::formatNumber<String, Width, Width>(this->V, radix,
                                                          withSign);
  }

private:
  constexpr auto bits() const { return range().bits(); }
};

template <int Width>
struct ap_int : ap_int_base<Width, true> {
  BITTRUE_INTEGER_CONSTRUCTORS(ap_int)
};

template <int Width>
struct ap_uint : ap_int_base<Width, false> {
  BITTRUE_INTEGER_CONSTRUCTORS(ap_uint)
};

#undef BITTRUE_INTEGER_CONSTRUCTORS
#undef BITTRUE_FROM_OTHER_OPERAND
