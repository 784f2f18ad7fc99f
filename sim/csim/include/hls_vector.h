// hls::vector, a fixed number of elements with element-wise operators.
#pragma once

#include <initializer_list>
#include <stddef.h>

// Code that was written for the vendor's header counts on these.
#include <array>
#include <cassert>
#include <stdint.h>

namespace hls {

template <class Type, size_t Size>
class vector {
public:
  using value_type = Type;

  vector() = default;
  vector(const Type &value) {
    for (Type &element : elements)
      element = value;
  }
  /// Elements past the end of `values` are zero.
  vector(std::initializer_list<Type> values) {
    // `Type()` would leave an ap_int unset.
    static Type zero;
    for (size_t i = 0; i < Size; ++i)
      elements[i] = i < values.size() ? values.begin()[i] : zero;
  }

  static constexpr size_t size() { return Size; }
  Type &operator[](size_t index) { return elements[index]; }
  const Type &operator[](size_t index) const { return elements[index]; }
  Type *begin() { return elements; }
  Type *end() { return elements + Size; }
  const Type *begin() const { return elements; }
  const Type *end() const { return elements + Size; }

#define BITTRUE_ELEMENTWISE(op, update)                                        \
  vector &operator update(const vector &other) {                               \
    for (size_t i = 0; i < Size; ++i)                                          \
      elements[i] update other[i];                                             \
    return *this;                                                              \
  }                                                                            \
  friend vector operator op(vector left, const vector &right) {                \
    return left update right;                                                  \
  }
  BITTRUE_ELEMENTWISE(+, +=)
  BITTRUE_ELEMENTWISE(-, -=)
  BITTRUE_ELEMENTWISE(*, *=)
  BITTRUE_ELEMENTWISE(/, /=)
  BITTRUE_ELEMENTWISE(%, %=)
  BITTRUE_ELEMENTWISE(&, &=)
  BITTRUE_ELEMENTWISE(|, |=)
  BITTRUE_ELEMENTWISE(^, ^=)
  BITTRUE_ELEMENTWISE(<<, <<=)
  BITTRUE_ELEMENTWISE(>>, >>=)
#undef BITTRUE_ELEMENTWISE

#define BITTRUE_REDUCE(name, update)                                           \
  Type name() const {                                                          \
    Type result = elements[0];                                                 \
    for (size_t i = 1; i < Size; ++i)                                          \
      result update elements[i];                                               \
    return result;                                                             \
  }
  BITTRUE_REDUCE(reduce_add, +=)
  BITTRUE_REDUCE(reduce_mult, *=)
  BITTRUE_REDUCE(reduce_and, &=)
  BITTRUE_REDUCE(reduce_or, |=)
  BITTRUE_REDUCE(reduce_xor, ^=)
#undef BITTRUE_REDUCE

  friend bool operator==(const vector &left, const vector &right) {
    for (size_t i = 0; i < Size; ++i)
      if (left[i] != right[i])
        return false;
    return true;
  }
  friend bool operator!=(const vector &left, const vector &right) {
    return !(left == right);
  }

private:
  Type elements[Size];
};

} // namespace hls
