// References to a bit and to a range of bits of an integer or a fixed-point
// number, and the members that hand them out.
#pragma once

#include "real.h"
#include "text.h"

namespace bittrue_ap {

/// The low bits of any operand's integer part.
template <class Result, class Type>
constexpr Result toWord(const Type &value) {
  if constexpr (Operand<Type>::isReal)
    return truncated<Result>(double(value));
  else if constexpr (Operand<Type>::isFixed)
    return integerPart<Result>(bitsOf(value), Operand<Type>::fraction);
  else
    return Result(bitsOf(value));
}

template <class Type>
using IfOperand = If<Operand<Type>::isOperand>;

constexpr int checkedBit(int index, int width) {
  if (index < 0 || index >= width)
    fail("a bit index is outside the number");
  return index;
}

/// The conversions that an integer and a reference to its bits share. `word`
/// is an expression for the bits.
#define BITTRUE_NATIVE_GETTERS(word)                                           \
  constexpr bool to_bool() const { return (word) != 0; }                       \
  constexpr char to_char() const { return char(word); }                        \
  constexpr signed char to_schar() const { return (signed char)(word); }       \
  constexpr unsigned char to_uchar() const { return (unsigned char)(word); }   \
  constexpr short to_short() const { return short(word); }                     \
  constexpr unsigned short to_ushort() const {                                 \
    return (unsigned short)(word);                                             \
  }                                                                            \
  constexpr int to_int() const { return int(word); }                           \
  constexpr unsigned to_uint() const { return unsigned(word); }                \
  constexpr long to_long() const { return long(word); }                        \
  constexpr unsigned long to_ulong() const { return (unsigned long)(word); }   \
  constexpr ap_slong to_int64() const { return ap_slong(word); }               \
  constexpr ap_ulong to_uint64() const { return ap_ulong(word); }

/// The reductions of the `length()` bits that `bits()` gives, zero-extended.
#define BITTRUE_REDUCTIONS                                                     \
  constexpr bool and_reduce() const {                                          \
    return __builtin_popcountg(bits()) == length();                            \
  }                                                                            \
  constexpr bool or_reduce() const { return bits() != 0; }                     \
  constexpr bool xor_reduce() const {                                          \
    return __builtin_popcountg(bits()) & 1;                                    \
  }                                                                            \
  constexpr bool nand_reduce() const { return !and_reduce(); }                 \
  constexpr bool nor_reduce() const { return !or_reduce(); }                   \
  constexpr bool xnor_reduce() const { return !xor_reduce(); }

/// What a range and a concatenation have in common: both read as an unsigned
/// integer of `Width` bits. `Self` has `bits`, `setBits` and `length`.
template <class Self, int Width>
struct Field {
  constexpr operator ap_ulong() const { return ap_ulong(bits()); }
  constexpr ap_uint<Width> get() const { return self(); }
  template <class Type>
  constexpr void set(const Type &value) {
    static_cast<Self &>(*this).setBits(toWord<Word<Width, false>>(value));
  }
  BITTRUE_NATIVE_GETTERS(bits())
  BITTRUE_REDUCTIONS

  template <class String = std::string>
  String to_string(int radix = 2) const {
    return formatNumber<String, Width, Width>(bits(), radix, false);
  }

private:
  constexpr const Self &self() const {
    return static_cast<const Self &>(*this);
  }
  constexpr Word<Width, false> bits() const { return self().bits(); }
  constexpr int length() const { return self().length(); }
};

/// Assignment to a reference writes through it.
#define BITTRUE_WRITES_THROUGH(name)                                           \
  name(const name &) = default;                                                \
  constexpr name &operator=(const name &value) {                               \
    this->set(value);                                                          \
    return *this;                                                              \
  }                                                                            \
  template <class Type, ::bittrue_ap::IfOperand<Type> = 0>                     \
  constexpr name &operator=(const Type &value) {                               \
    this->set(value);                                                          \
    return *this;                                                              \
  }

} // namespace bittrue_ap

/// Bits `high` down to `low` of a number; in reverse if `high` is the lower.
template <int Width, bool Signed>
struct ap_range_ref : bittrue_ap::Field<ap_range_ref<Width, Signed>, Width> {
  using ap_operand = bittrue_ap::Described<bittrue_ap::Kind::Range, Width,
                                           Width, false, Signed>;
  using Word = bittrue_ap::Word<Width, Signed>;
  using Unsigned = bittrue_ap::Word<Width, false>;

  constexpr ap_range_ref(const Word &word, int high, int low)
      : word(const_cast<Word *>(&word)),
        start(bittrue_ap::checkedBit(high < low ? high : low, Width)),
        count(bittrue_ap::checkedBit(high < low ? low : high, Width) - start +
              1),
        backward(high < low) {}
  BITTRUE_WRITES_THROUGH(ap_range_ref)
  ap_range_ref &operator=(const char *text) {
    return *this = ap_uint<Width>(text);
  }

  constexpr int length() const { return count; }

  constexpr Unsigned bits() const {
    auto field =
        Unsigned(Unsigned(*word) >> start & bittrue_ap::lowOnes<Word>(count));
    return backward ? bittrue_ap::reversed(field, count) : field;
  }

  constexpr void setBits(Unsigned field) {
    if (backward)
      field = bittrue_ap::reversed(field, count);
    auto mask = Unsigned(bittrue_ap::lowOnes<Word>(count) << start);
    *word = BITTRUE_WRAP(Word, Width,
                         (Unsigned(*word) & ~mask) | (field << start & mask));
  }

private:
  Word *word;
  int start;
  int count;
  bool backward;
};

template <int Width, bool Signed>
struct ap_bit_ref {
  using ap_operand = bittrue_ap::Described<bittrue_ap::Kind::Bit, 1, 1>;
  using Word = bittrue_ap::Word<Width, Signed>;

  constexpr ap_bit_ref(Word &word, int index)
      : word(&word), index(bittrue_ap::checkedBit(index, Width)) {}
  BITTRUE_WRITES_THROUGH(ap_bit_ref)

  constexpr operator bool() const { return *word >> index & 1; }
  constexpr bool to_bool() const { return *this; }
  constexpr bool get() const { return *this; }
  constexpr bool operator~() const { return !get(); }
  constexpr int length() const { return 1; }
  constexpr unsigned char bits() const { return get(); }
  template <class String = std::string>
  String to_string() const {
    return get() ? "1" : "0";
  }

  /// Any value but zero sets the bit.
  template <class Type>
  constexpr void set(const Type &value) {
    if constexpr (bittrue_ap::Operand<Type>::isReal)
      setBits(value != 0);
    else
      setBits(bittrue_ap::bitsOf(value) != 0);
  }

  constexpr void setBits(unsigned char bit) {
    using Unsigned = bittrue_ap::Unsigned<Word>;
    auto others = Unsigned(*word) & ~(Unsigned(1) << index);
    *word = BITTRUE_WRAP(Word, Width, others | Unsigned(bit & 1) << index);
  }

private:
  Word *word;
  int index;
};

/// The members by which integers and fixed-point numbers give out their bits.
#define BITTRUE_BIT_ACCESS                                                     \
  constexpr int length() const volatile { return Width; }                      \
  constexpr ap_bit_ref<Width, Signed> operator[](int index) {                  \
    return {this->V, index};                                                   \
  }                                                                            \
  constexpr bool operator[](int index) const {                                 \
    return this->V >> ::bittrue_ap::checkedBit(index, Width) & 1;              \
  }                                                                            \
  constexpr ap_bit_ref<Width, Signed> bit(int index) {                         \
    return (*this)[index];                                                     \
  }                                                                            \
  constexpr bool bit(int index) const { return (*this)[index]; }               \
  constexpr ap_range_ref<Width, Signed> range(int high = Width - 1,            \
                                              int low = 0) const {             \
    return {this->V, high, low};                                               \
  }                                                                            \
  constexpr ap_range_ref<Width, Signed> operator()(int high, int low) const {  \
    return {this->V, high, low};                                               \
  }                                                                            \
  constexpr int countLeadingZeros() const {                                    \
    return Width - ::bittrue_ap::activeBits(range().bits());                   \
  }

/// Lets a volatile number be assigned. As a template it leaves the copy
/// operations trivial, so that numbers may sit in unions.
#define BITTRUE_VOLATILE_ASSIGNMENT(name)                                      \
  template <class = void>                                                      \
  void operator=(const name &value) volatile {                                 \
    this->V = value.V;                                                         \
  }
