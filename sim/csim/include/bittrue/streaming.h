// Numbers on the standard streams. Only code that uses one needs its header.
#pragma once

#include "text.h"

namespace bittrue_ap {

template <class Stream>
int radixOf(const Stream &stream) {
  auto base = stream.flags() & Stream::basefield;
  return base == Stream::hex ? 16 : base == Stream::oct ? 8 : 10;
}

constexpr bool isStreamed(Kind kind) { return kind > Kind::Bit; }

} // namespace bittrue_ap

template <
    class Traits, class Type,
    bittrue_ap::If<bittrue_ap::isStreamed(bittrue_ap::Operand<Type>::kind)> = 0>
std::basic_ostream<char, Traits> &
operator<<(std::basic_ostream<char, Traits> &out, const Type &number) {
  using namespace bittrue_ap;
  using String = std::basic_string<char, Traits, std::allocator<char>>;
  constexpr bool isFixed = Operand<Type>::isFixed;
  constexpr Format format = Operand<Type>::format;
  auto text = formatNumber<String, format.width, format.whole>(
      bitsOf(number), isFixed ? 10 : radixOf(out), true);
  if (isFixed)
    text = withPrecision(text, larger(int(out.precision()), 1));
  return out << text;
}

template <class Traits, class Type,
          bittrue_ap::If<bittrue_ap::isStreamed(
              bittrue_ap::Operand<__remove_reference_t(Type)>::kind)> = 0>
std::basic_istream<char, Traits> &
operator>>(std::basic_istream<char, Traits> &in, Type &&number) {
  using namespace bittrue_ap;
  using Read = Operand<__remove_reference_t(Type)>;
  if constexpr (Read::isFixed) {
    double value = 0;
    if (in >> value)
      number = value;
  } else {
    std::basic_string<char, Traits, std::allocator<char>> text;
    if (in >> text)
      number = ap_uint<Read::format.width>(text.c_str(), radixOf(in));
  }
  return in;
}
