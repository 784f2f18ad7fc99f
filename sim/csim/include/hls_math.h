// The hls:: math functions. Each calls libm at its argument's precision, as the
// interpreter and the JIT do: a half goes through float, and an integer or a
// fixed-point number through double and back to its own type. Arguments go by
// value, so that they may be `static const` members that are defined nowhere.
//
// The vendor's open headers lack this one, so it works on their types too.
#pragma once

#include <ap_fixed.h>
#include <hls_half.h>
#include <type_traits>

namespace bittrue_math {

template <class Type>
constexpr bool isReal = __is_floating_point(Type) || __is_same(Type, half);

template <class Type, class = void>
constexpr bool isArbitrary = false;
template <class Type>
constexpr bool isArbitrary<Type, decltype(void(Type::width))> = true;

template <class Type, class = void>
constexpr bool isFixed = false;
template <class Type>
constexpr bool isFixed<Type, decltype(void(Type::iwidth))> = true;

template <class Type>
using IfNumber =
    std::enable_if_t<isReal<Type> || __is_integral(Type) || isArbitrary<Type>,
                     int>;

/// The type in which libm computes a function of `Type`.
template <class Type>
using Libm = std::conditional_t<__is_same(Type, half) || __is_same(Type, float),
                                float, double>;

template <class Type>
Libm<Type> libmArgument(const Type &value) {
  // An ap_int's own conversion keeps only 64 bits.
  if constexpr (isFixed<Type>)
    return value.to_double();
  else if constexpr (isArbitrary<Type>)
    return ap_fixed<Type::width + 1, Type::width + 1>(value).to_double();
  else
    return static_cast<Libm<Type>>(value);
}

/// A result as a `Type`. An ap_int would make 1 of a small negative number.
template <class Type>
Type fromLibm(double value) {
  return Type(isArbitrary<Type> && !isFixed<Type> ? __builtin_trunc(value)
                                                  : value);
}

/// Two arguments give a result of their common type, or else a double.
template <class Left, class Right>
using Common = std::conditional_t<__is_same(Left, Right), Left, double>;

template <ap_q_mode Rounding, class Type>
auto roundedTo(const Type &value) {
  constexpr int width = (Type::iwidth > 0 ? Type::iwidth : 0) + 2;
  return ap_fixed<width, width, Rounding>(value);
}

} // namespace bittrue_math

namespace hls {

#define BITTRUE_UNARY(name)                                                    \
  inline float name##f(float x) { return __builtin_##name##f(x); }             \
  template <class Type, bittrue_math::IfNumber<Type> = 0>                      \
  Type name(Type x) {                                                          \
    if constexpr (__is_same(bittrue_math::Libm<Type>, float))                  \
      return hls::name##f(x);                                                  \
    else                                                                       \
      return bittrue_math::fromLibm<Type>(                                     \
          __builtin_##name(bittrue_math::libmArgument(x)));                    \
  }
BITTRUE_UNARY(acos)
BITTRUE_UNARY(acosh)
BITTRUE_UNARY(asin)
BITTRUE_UNARY(asinh)
BITTRUE_UNARY(atan)
BITTRUE_UNARY(atanh)
BITTRUE_UNARY(cbrt)
BITTRUE_UNARY(cos)
BITTRUE_UNARY(cosh)
BITTRUE_UNARY(erf)
BITTRUE_UNARY(erfc)
BITTRUE_UNARY(exp)
BITTRUE_UNARY(exp10)
BITTRUE_UNARY(exp2)
BITTRUE_UNARY(expm1)
BITTRUE_UNARY(lgamma)
BITTRUE_UNARY(log)
BITTRUE_UNARY(log10)
BITTRUE_UNARY(log1p)
BITTRUE_UNARY(log2)
BITTRUE_UNARY(logb)
BITTRUE_UNARY(sin)
BITTRUE_UNARY(sinh)
BITTRUE_UNARY(sqrt)
BITTRUE_UNARY(tan)
BITTRUE_UNARY(tanh)
BITTRUE_UNARY(tgamma)
#undef BITTRUE_UNARY

// Rounding a fixed-point number to an integer is exact at any width.
#define BITTRUE_ROUNDING(name, exact)                                          \
  inline float name##f(float x) { return __builtin_##name##f(x); }             \
  template <class Type, bittrue_math::IfNumber<Type> = 0>                      \
  Type name(Type x) {                                                          \
    using namespace bittrue_math;                                              \
    if constexpr (isReal<Type>)                                                \
      return Type(__builtin_##name(double(x)));                                \
    else if constexpr (isFixed<Type>)                                          \
      return exact;                                                            \
    else                                                                       \
      return x;                                                                \
  }
BITTRUE_ROUNDING(floor, roundedTo<AP_TRN>(x))
BITTRUE_ROUNDING(ceil, -roundedTo<AP_TRN>(-x))
BITTRUE_ROUNDING(trunc, roundedTo<AP_TRN_ZERO>(x))
BITTRUE_ROUNDING(round, roundedTo<AP_RND_INF>(x))
BITTRUE_ROUNDING(rint, roundedTo<AP_RND_CONV>(x))
BITTRUE_ROUNDING(nearbyint, roundedTo<AP_RND_CONV>(x))
#undef BITTRUE_ROUNDING

#define BITTRUE_BINARY(name)                                                   \
  inline float name##f(float x, float y) { return __builtin_##name##f(x, y); } \
  template <class Left, class Right, bittrue_math::IfNumber<Left> = 0>         \
  bittrue_math::Common<Left, Right> name(Left x, Right y) {                    \
    using namespace bittrue_math;                                              \
    if constexpr (__is_same(Libm<Common<Left, Right>>, float))                 \
      return hls::name##f(x, y);                                               \
    else                                                                       \
      return fromLibm<Common<Left, Right>>(                                    \
          __builtin_##name(libmArgument(x), libmArgument(y)));                 \
  }
BITTRUE_BINARY(atan2)
BITTRUE_BINARY(copysign)
BITTRUE_BINARY(fdim)
BITTRUE_BINARY(fmax)
BITTRUE_BINARY(fmin)
BITTRUE_BINARY(fmod)
BITTRUE_BINARY(hypot)
BITTRUE_BINARY(pow)
BITTRUE_BINARY(remainder)
#undef BITTRUE_BINARY

/// The most negative integer wraps to itself.
template <class Type, bittrue_math::IfNumber<Type> = 0>
Type abs(Type x) {
  using namespace bittrue_math;
  if constexpr (isReal<Type>)
    return Type(__builtin_elementwise_abs(libmArgument(x)));
  else if constexpr (isArbitrary<Type>)
    return x < Type(0) ? Type(-x) : x;
  else
    return x < Type(0) ? Type(0ULL - x) : x;
}
template <class Type, bittrue_math::IfNumber<Type> = 0>
Type fabs(Type x) {
  return hls::abs(x);
}
inline float fabsf(float x) { return hls::abs(x); }

template <class Type>
Type recip(Type x) {
  return bittrue_math::fromLibm<Type>(1 / bittrue_math::libmArgument(x));
}
template <class Type>
Type rsqrt(Type x) {
  return Type(1 / hls::sqrt(bittrue_math::libmArgument(x)));
}
inline float recipf(float x) { return recip(x); }
inline float rsqrtf(float x) { return rsqrt(x); }

template <class Type>
Type fma(Type x, Type y, Type z) {
  using namespace bittrue_math;
  // A float could round the sum of halves onto a tie, but a double cannot.
  if constexpr (__is_same(Type, half))
    return double(x) * double(y) + double(z);
  else if constexpr (isReal<Type>)
    return __builtin_elementwise_fma(libmArgument(x), libmArgument(y),
                                     libmArgument(z));
  else
    return x * y + z;
}
inline float fmaf(float x, float y, float z) { return hls::fma(x, y, z); }

template <class Type>
Type ldexp(Type x, int exponent) {
  return bittrue_math::fromLibm<Type>(
      __builtin_ldexp(bittrue_math::libmArgument(x), exponent));
}

template <class Type>
void sincos(Type x, Type *sine, Type *cosine) {
  *sine = hls::sin(x);
  *cosine = hls::cos(x);
}

#define BITTRUE_PREDICATE(name)                                                \
  template <class Type>                                                        \
  bool name(Type x) {                                                          \
    return __builtin_##name(bittrue_math::libmArgument(x));                    \
  }
BITTRUE_PREDICATE(isfinite)
BITTRUE_PREDICATE(isinf)
BITTRUE_PREDICATE(isnan)
BITTRUE_PREDICATE(signbit)
#undef BITTRUE_PREDICATE

} // namespace hls
