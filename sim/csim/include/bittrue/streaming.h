// Numbers on the standard streams.
#pragma once

#include "text.h"

#include <iostream>
#include <string>

namespace bittrue_ap {

inline int radixOf(const std::ios_base &stream, int otherwise) {
  auto flags = stream.flags();
  return flags & std::ios_base::hex   ? 16
         : flags & std::ios_base::oct ? 8
                                      : otherwise;
}

/// Bits and concatenations are printed as native integers.
constexpr bool isStreamed(Kind kind) {
  return kind > Kind::Bit && kind != Kind::Concat;
}

/// As with the vendor's, an integer takes its radix from `std::cout` on every
/// stream, and a range of a fixed-point number is always binary.
template <class Traits, class Type, If<isStreamed(Operand<Type>::kind)> = 0>
std::basic_ostream<char, Traits> &
operator<<(std::basic_ostream<char, Traits> &out, const Type &number) {
  constexpr Format format = Operand<Type>::format;
  if constexpr (Operand<Type>::isFixed) {
    std::string text =
        withPrecision(formatFixed<std::string, format.width, format.whole>(
                          bitsOf(number), 10, true),
                      larger(int(out.precision()), 1));
    // The first character of padding is itself padded to the width.
    for (auto left = out.width() - std::streamsize(text.size()); left > 0;
         --left)
      out << out.fill();
    return out << text;
  } else {
    int radix =
        Operand<Type>::kind == Kind::FixedRange ? 2 : radixOf(std::cout, 10);
    return out << formatInteger<std::string, format.width>(bitsOf(number),
                                                           radix, true);
  }
}

template <class Traits, class Type,
          class Read = Operand<__remove_reference_t(Type)>,
          If<(Read::kind > Kind::Bit)> = 0>
std::basic_istream<char, Traits> &
operator>>(std::basic_istream<char, Traits> &in, Type &&number) {
  if constexpr (Read::isFixed) {
    double value = 0;
    in >> value;
    number = value;
  } else {
    std::string text;
    in >> text;
    number = ap_uint<Read::format.width>(text.c_str(),
                                         Read::isInt ? radixOf(in, 0) : 0);
  }
  return in;
}

} // namespace bittrue_ap
