// `std::complex` of ap_int and of ap_fixed. As in the vendor's headers, it is
// there without <complex>, and the unsigned types get the standard's.
#pragma once

#include "operand.h"

// NOLINTBEGIN(bugprone-std-namespace-modification)
namespace std {
template <class>
class complex;
} // namespace std

namespace bittrue_ap {

/// Every step is fitted to `Part`, the intermediate ones of `/=` too.
template <class Part>
class Complex {
  using Self = std::complex<Part>;

public:
  using value_type = Part;

  Complex() {}
  Complex(const Part &real, const Part &imag = Part(0)) : re(real), im(imag) {}
  template <class Other>
  Complex(const std::complex<Other> &other)
      : re(other.real()), im(other.imag()) {}

  const Part &real() const { return re; }
  const Part &imag() const { return im; }
  void real(Part value) { re = value; }
  void imag(Part value) { im = value; }

  Self &operator+=(const Part &value) { return become(re + value, im); }
  Self &operator-=(const Part &value) { return become(re - value, im); }
  Self &operator*=(const Part &value) {
    re *= value;
    return become(re, im * value);
  }
  Self &operator/=(const Part &value) {
    re /= value;
    return become(re, im / value);
  }

  template <class Other>
  Self &operator+=(const std::complex<Other> &other) {
    return become(re + other.real(), im + other.imag());
  }
  template <class Other>
  Self &operator-=(const std::complex<Other> &other) {
    return become(re - other.real(), im - other.imag());
  }
  template <class Other>
  Self &operator*=(const std::complex<Other> &other) {
    return become(re * other.real() - im * other.imag(),
                  re * other.imag() + im * other.real());
  }
  template <class Other>
  Self &operator/=(const std::complex<Other> &other) {
    Self conjugate(other.real(), -other.imag()), norm = conjugate;
    norm *= other;
    *this *= conjugate;
    return become(re / norm.real(), im / norm.real());
  }

  friend bool operator==(const Self &a, const Part &b) {
    return a.re == b && !a.im;
  }
  friend bool operator==(const Part &a, const Self &b) { return b == a; }
  friend bool operator!=(const Self &a, const Part &b) { return !(a == b); }
  friend bool operator!=(const Part &a, const Self &b) { return !(b == a); }

protected:
  Self &become(Part real, Part imag) {
    re = real;
    im = imag;
    return static_cast<Self &>(*this);
  }

private:
  Part re, im;
};

} // namespace bittrue_ap

#define BITTRUE_COMPLEX(...)                                                   \
  class complex<__VA_ARGS__> : public bittrue_ap::Complex<__VA_ARGS__> {       \
  public:                                                                      \
    using bittrue_ap::Complex<__VA_ARGS__>::Complex;                           \
    complex &operator=(__VA_ARGS__ real) { return this->become(real, 0); }     \
  }

namespace std {
template <int Width>
BITTRUE_COMPLEX(ap_int<Width>);
template <int Width, int Whole, ap_q_mode Rounding, ap_o_mode Overflow,
          int Saturated>
BITTRUE_COMPLEX(ap_fixed<Width, Whole, Rounding, Overflow, Saturated>);
} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)

#undef BITTRUE_COMPLEX
