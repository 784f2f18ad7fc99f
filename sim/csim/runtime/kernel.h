// What emitted kernels use beside the HLS types: views of buffers, bounded
// streams, concurrent calls and prints.
#pragma once

#include "numbers.h"
#include "testbench.h"

namespace csim {

template <int ExponentBits>
constexpr Element elementOf<Float16<ExponentBits>> = {
    ExponentBits == 5 ? Element::Float : Element::BFloat, 2, 16};

/// A buffer that is no plain array: it is strided, has dynamic sizes, or
/// outlives the scope that made it.
template <class Type>
struct View : Layout {
  Type *data() const { return static_cast<Type *>(base) + offset; }

  template <class... Index>
  Type &at(Index... index) const {
    const int64_t *stride = strides;
    Type *cell = static_cast<Type *>(base) + offset;
    ((cell += index * *stride++), ...);
    return *cell;
  }
};

template <class Type, class... Size>
View<Type> view(void *cells, Size... sizes) {
  View<Type> whole = {{cells, 0, sizeof...(sizes), {sizes...}, {}}};
  whole.makeRowMajor();
  return whole;
}

template <class Type, class... Size>
View<Type> allocate(Size... sizes) {
  View<Type> whole = view<Type>(nullptr, sizes...);
  whole.base = host::allocate(whole.count() * sizeof(Type));
  return whole;
}

/// The initialisers of large tables.
template <class Type>
bool fill(Type *cells, int64_t count, Type value) {
  for (int64_t index = 0; index < count; ++index)
    cells[index] = value;
  return true;
}
/// From the hex digits of each cell's `Width` bits.
template <int Width, class Type>
bool load(Type *cells, int64_t count, const char *digits) {
  for (Type *cell = cells; cell != cells + count; ++cell) {
    uint64_t words[(Width + 63) / 64] = {};
    for (unsigned low = (Width + 3) / 4 * 4; low; ++digits) {
      low -= 4;
      words[low / 64] |= uint64_t((*digits & 15) + *digits / 64 * 9)
                         << low % 64;
    }
    if constexpr (!requires { Type::width; })
      *cell = floatFromBits<Type>(words[0]);
    else if constexpr (Width <= 64)
      *cell = words[0];
    else
      *cell = fromWords<Width>(words);
  }
  return true;
}

/// A handle on a FIFO. Copies of an opened one lead to the same FIFO.
template <class Type, int64_t Depth>
struct Stream {
  Stream &open() {
    if (!fifo)
      fifo = host::openFifo(sizeof(Type), Depth);
    return *this;
  }
  void write(Type item) const { host::put(fifo, &item); }
  Type read() const {
    Type item;
    host::get(fifo, &item);
    return item;
  }

  host::Fifo *fifo = nullptr;
};

/// The concurrent calls of one dataflow function.
class Dataflow {
public:
  /// The call reads its arguments before its caller goes on.
  template <class Call>
  void spawn(Call call) {
    host::spawn([](void *from) { Call (*static_cast<Call *>(from))(); }, &call);
  }
  void join() const { host::join(); }
};

/// Adds a buffer or a scalar to the print that `host::print` began.
template <class Type>
void show(View<Type> value, bool isSigned) {
  Element element = elementOf<Type>;
  element.isSigned = isSigned;
  host::printValue(element, value);
}
template <class Type>
void show(Type value, bool isSigned) {
  show(view<Type>(&value), isSigned);
}

template <class Type>
constexpr Parameter parameterOf<View<Type>> = {elementOf<Type>,
                                               Parameter::View};
template <class Type>
constexpr Parameter parameterOf<View<Type> &> = {elementOf<Type>,
                                                 Parameter::ViewResult};

} // namespace csim
