// References to a bit and to a range of bits of an integer or a fixed-point
// number, and the members that hand them out.
#pragma once

#include "real.h"
#include "text.h"

namespace bittrue_ap {

template <class Type>
struct IntegerBits;

/// The low bits of any operand's integer part.
template <class Result, class Type>
constexpr Result toWord(const Type &value) {
  if constexpr (Operand<Type>::isReal)
    return truncated<Result, __remove_cv(Type)>(value);
  else if constexpr (Operand<Type>::isFixed)
    return integerPart<Result, Type::width, Type::iwidth>(bitsOf(value));
  else
    return Result(bitsOf(value));
}

template <class Type>
using IfByReference = If<Operand<Type>::isOperand && !Operand<Type>::isByValue>;
template <class Type>
using IfByValue = If<Operand<Type>::isByValue>;

/// Whether a number counts as true, which goes by its low 64 bits.
template <class Type>
constexpr bool isTrue(Type bits) {
  return BITTRUE_FAULTY(WideToNative, uint64_t(bits) != 0, bits != 0);
}

constexpr int checkedBit(int index, int width) {
  if (index < 0 || index >= width)
    fail("a bit index is outside the number");
  return index;
}

/// The conversions that an integer and a reference to its bits share. `word`
/// is an expression for the bits.
#define BITTRUE_NATIVE_GETTERS(word)                                           \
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

/// What a range and a concatenation have in common: both read as an unsigned
/// integer of `Width` bits. `Self` has `bits`, `setBits` and `length`.
template <class Self, int Width>
struct Field {
  constexpr operator ap_ulong() const { return ap_ulong(bits()); }
  constexpr ap_uint<Width> get() const { return self(); }
  /// A range takes only 64 bits of a concatenation. One of a fixed-point number
  /// takes the bits of another, where the rest take its integer part.
  template <class Type>
  constexpr void set(const Type &value) {
    using Own = Word<Width, false>;
    auto &field = static_cast<Self &>(*this);
    if constexpr (Operand<Type>::isConcat && !Operand<Self>::isConcat)
      field.setBits(toWord<Own>(decayed(value)));
    else if constexpr (Operand<Type>::isFixed &&
                       Operand<Self>::kind == Kind::FixedRange)
      field.setBits(Own(bitsOf(value)));
    else
      field.setBits(toWord<Own>(value));
  }
  BITTRUE_NATIVE_GETTERS(bits())
  constexpr bool to_bool() const { return bits() != 0; }
  constexpr ap_uint<Width> to_ap_int_base() const { return self(); }

  constexpr bool and_reduce() const {
    return BITTRUE_FAULTY(RangeReduction, ones() - skipped() == counted(),
                          ones() == length());
  }
  constexpr bool or_reduce() const {
    return BITTRUE_FAULTY(RangeReduction, ones() != skipped(), ones() != 0);
  }
  constexpr bool xor_reduce() const {
    return BITTRUE_FAULTY(RangeReduction, ones() - skipped(), ones()) & 1;
  }
  constexpr bool nand_reduce() const { return ones() != length(); }
  constexpr bool nor_reduce() const { return ones() == 0; }
  constexpr bool xnor_reduce() const { return ones() % 2 == 0; }

  template <class String = std::string>
  String to_string(int radix = 2) const {
    return formatInteger<String, Width>(bits(), radix, false);
  }

private:
  constexpr const Self &self() const {
    return static_cast<const Self &>(*this);
  }
  constexpr Word<Width, false> bits() const { return self().bits(); }
  constexpr int length() const { return self().length(); }
  constexpr int ones() const { return __builtin_popcountg(bits()); }

  /// The three reductions that the vendor has, on ranges of integers, stop
  /// short of the highest bit. These give its value, and how many are left.
  constexpr int skipped() const {
    if constexpr (Operand<Self>::kind == Kind::Range)
      return self().highestBit();
    else
      return 0;
  }
  constexpr int counted() const {
    return length() - (Operand<Self>::kind == Kind::Range);
  }
};

/// Assignment to a reference writes through it.
#define BITTRUE_WRITES_THROUGH(name)                                           \
  name(const name &) = default;                                                \
  constexpr name &operator=(const name &value) {                               \
    this->set(value);                                                          \
    return *this;                                                              \
  }                                                                            \
  template <class Type, ::bittrue_ap::IfByValue<Type> = 0>                     \
  constexpr name &operator=(Type value) {                                      \
    this->set(value);                                                          \
    return *this;                                                              \
  }                                                                            \
  template <class Type, ::bittrue_ap::IfByReference<Type> = 0>                 \
  constexpr name &operator=(const Type &value) {                               \
    this->set(value);                                                          \
    return *this;                                                              \
  }

} // namespace bittrue_ap

/// Bits `high` down to `low` of a number; in reverse if `high` is the lower.
/// Those of a fixed-point number may reach past its top, where they read as
/// zeros and ignore what is written.
template <int Width, bool Signed, bool OfFixed = false>
struct ap_range_ref
    : bittrue_ap::Field<ap_range_ref<Width, Signed, OfFixed>, Width> {
  using ap_operand =
      bittrue_ap::Described<OfFixed ? bittrue_ap::Kind::FixedRange
                                    : bittrue_ap::Kind::Range,
                            Width, Width, false, Signed>;
  using Word = bittrue_ap::Word<Width, Signed>;
  using Unsigned = bittrue_ap::Word<Width, false>;

  constexpr ap_range_ref(const Word &word, int high, int low)
      : word(const_cast<Word *>(&word)),
        start(bittrue_ap::checkedBit(high < low ? high : low, Width)),
        count((high < low ? low : high) - start + 1), backward(high < low) {
    if (!OfFixed || backward)
      bittrue_ap::checkedBit(start + count - 1, Width);
  }
  BITTRUE_WRITES_THROUGH(ap_range_ref)
  ap_range_ref &operator=(const char *text) {
    return *this = ap_uint<Width>(text);
  }

  constexpr int length() const { return count; }

  constexpr Unsigned bits() const {
    auto field = Unsigned(Unsigned(*word) >> start & mask());
    return backward ? bittrue_ap::reversed(field, count) : field;
  }

  constexpr void setBits(Unsigned field) {
    if (backward)
      field = bittrue_ap::reversed(field, count);
    *word = BITTRUE_WRAP(Word, Width,
                         (Unsigned(*word) & ~(mask() << start)) |
                             (field & mask()) << start);
  }

  constexpr bool highestBit() const { return *word >> (start + count - 1) & 1; }

  /// The number that the range was taken from, and the same range of another.
  constexpr auto whole() const {
    return bittrue_ap::Number<false, Width, Width, Signed>(
        bittrue_ap::IntegerBits<Word>{{*word}});
  }
  constexpr void setWhole(Word bits) { *word = bits; }
  constexpr ap_range_ref over(bittrue_ap::Bits<Word> &number) const {
    ap_range_ref moved = *this;
    moved.word = &number.V;
    return moved;
  }

private:
  constexpr Unsigned mask() const {
    return bittrue_ap::lowOnes<Word>(
        OfFixed ? bittrue_ap::smaller(count, Width - start) : count);
  }

  Word *word;
  int start;
  int count;
  bool backward;
};

template <int Width, bool Signed, bool OfFixed = false>
struct ap_bit_ref {
  using ap_operand = bittrue_ap::Described<
      OfFixed ? bittrue_ap::Kind::FixedBit : bittrue_ap::Kind::Bit, 1, 1>;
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

  /// Any value but zero sets the bit. A concatenation and a fixed-point number
  /// get there as native values.
  template <class Type>
  constexpr void set(const Type &value) {
    if constexpr (bittrue_ap::Operand<Type>::isReal)
      setBits(value != 0);
    else if constexpr (bittrue_ap::Operand<Type>::isConcat ||
                       bittrue_ap::Operand<Type>::isFixed)
      setBits(bittrue_ap::isTrue(bittrue_ap::bitsOf(value)));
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
#define BITTRUE_BIT_ACCESS(ofFixed)                                            \
  constexpr int length() const volatile { return Width; }                      \
  constexpr ap_bit_ref<Width, Signed, ofFixed> operator[](int index) {         \
    return {this->V, index};                                                   \
  }                                                                            \
  constexpr bool operator[](int index) const {                                 \
    return this->V >> ::bittrue_ap::checkedBit(index, Width) & 1;              \
  }                                                                            \
  constexpr ap_bit_ref<Width, Signed, ofFixed> bit(int index) {                \
    return (*this)[index];                                                     \
  }                                                                            \
  constexpr bool bit(int index) const { return (*this)[index]; }               \
  constexpr ap_range_ref<Width, Signed, ofFixed> range(int high = Width - 1,   \
                                                       int low = 0) const {    \
    return {this->V, high, low};                                               \
  }                                                                            \
  constexpr ap_range_ref<Width, Signed, ofFixed> operator()(int high, int low) \
      const {                                                                  \
    return {this->V, high, low};                                               \
  }                                                                            \
  constexpr int countLeadingZeros() const {                                    \
    return Width - ::bittrue_ap::activeBits(range().bits());                   \
  }

/// The default constructor. As with the vendor's, `= {}` and `Type()` leave a
/// number unset, and `= {0}` all of an array but its first element.
#ifdef BITTRUE_AP_LEAN
#define BITTRUE_LEFT_UNSET(name) name() = default;
#else
#define BITTRUE_LEFT_UNSET(name)                                               \
  [[gnu::always_inline]] BITTRUE_CONSTEXPR name() {}
#endif

/// Lets a volatile number be assigned. As a template it leaves the copy
/// operations trivial.
#define BITTRUE_VOLATILE_ASSIGNMENT(name)                                      \
  template <class = void>                                                      \
  void operator=(const name &value) volatile {                                 \
    this->V = value.V;                                                         \
  }
