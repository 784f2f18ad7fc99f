// What precedes the generated expressions in a program: the drawing of operands
// and the printing of results.
#pragma once

namespace bittrue {

/// Each expression runs on this many draws of its operands.
constexpr int drawsPerExpression = 48;

/// Ends the line of an expression that does not compile.
constexpr const char *noSuchOperator = " none";

/// A program prints one line per draw, which starts with the expression's
/// number. It relies on the HLS headers for the standard ones that they bring.
constexpr const char *expressionPrelude = R"(
#include <ap_fixed.h>
#include <complex>
#include <type_traits>
#include <utility>

uint64_t state;
uint64_t rng() {
  state = state * 6364136223846793005 + 1442695040888963407;
  return (state ^ state >> 29) * 0xbf58476d1ce4e5b9 ^ state >> 32;
}
int below(int limit) { return (rng() >> 16) % limit; }

// Random bits, all equal but the ends, a short run among equal ones, long runs,
// or the 32-bit digits on which carries go wrong.
bool pattern[4096];
void drawPattern(int width) {
  const uint32_t edges[] = {0, 1, 0x7fffffff, 0x80000000, ~1U, ~0U, ~0U, ~0U};
  int kind = below(width > 64 ? 8 : 5), fill = below(2);
  int low = kind == 3 ? 0 : below(width), high = low + below(6), top = below(2) ? width : below(width) + 1;
  uint32_t digit = 0;
  for (int i = 0; i < width; ++i) {
    if (kind == 4 && below(width / 3 + 2) == 0) fill = !fill;
    if (i % 32 == 0) digit = below(6) ? edges[below(8)] : rng();
    bool free = kind == 0 || (kind == 1 ? i == 0 || i == width - 1 : kind < 4 && i >= low && i <= high);
    pattern[i] = kind > 4 ? i < top && digit >> i % 32 & 1 : free ? below(2) : fill;
  }
}
template <class T> constexpr int widthOf() {
  if constexpr (std::is_arithmetic_v<T>) return 8 * sizeof(T); else return T::width;
}
template <class T> T draw() {
  T value = 0;
  if constexpr (std::is_floating_point_v<T>) {
    const double edges[] = {-0.25, -0.5, -0.0, -1e-40, 1e-310, INFINITY, -INFINITY, NAN};
    value = below(6) == 0 ? edges[below(8)]
            : ldexp(double(int64_t(rng()) >> below(64)), below(3) ? -below(12) : below(150) - 110);
  } else if constexpr (std::is_integral_v<T>) {
    drawPattern(8 * sizeof(T));
    for (int i = 8 * sizeof(T); i--;) value = T(uint64_t(value) << 1 | pattern[i]);
  } else {
    drawPattern(T::width);
    for (int i = 0; i < T::width; ++i) value[i] = pattern[i];
  }
  return value;
}
std::string drawDigits(int radix, int most) {
  std::string text;
  for (int count = 1 + below(most); count--;) text += "0123456789aBcDeF"[below(3) ? below(radix) : below(2) * (radix / 2)];
  return text;
}
std::string drawNumeral(int radix, int most, bool hasFraction) {
  std::string text = below(2) ? "-" : "";
  text += radix == 2 ? "0b" : radix == 8 ? "0o" : radix == 16 ? "0x" : "";
  text += drawDigits(radix, most);
  return hasFraction ? text + "." + drawDigits(radix, most) : text;
}

template <int W, bool S> void show(const ap_int_base<W, S> &value) {
  printf(" int<%d,%d> ", W, S);
  for (int i = W; i--;) putchar('0' + value[i]);
}
template <int W, int I, bool S, ap_q_mode Q, ap_o_mode O, int N>
void show(const ap_fixed_base<W, I, S, Q, O, N> &value) {
  printf(" fixed<%d,%d,%d,%d,%d,%d> ", W, I, S, Q, O, N);
  for (int i = W; i--;) putchar('0' + value[i]);
}
template <class T> requires std::is_arithmetic_v<T> void show(T value) {
  printf(" native<%zu,%d,%d> %La", sizeof(T), std::is_signed_v<T>, std::is_integral_v<T>, (long double)value);
}
template <class T> requires requires(const T &reference) { reference.get(); } void show(const T &reference) {
  printf(" reference of %d", reference.length());
  show(reference.get());
}
template <class T> void show(const std::complex<T> &value) { show(value.real()); show(value.imag()); }
void show(const std::string &text) { printf(" %s", text.c_str()); }
template <class T> std::string streamed(const T &value, int precision, int width = 0) {
  std::ostringstream out;
  out << std::setprecision(precision) << std::setfill('_') << std::setw(width) << value;
  return out.str();
}
// C traps on the lowest number over -1, too.
template <class T> bool canDivide(const T &value) {
  if constexpr (requires { T::iwidth; }) return value.to_int64() != 0;
  else return ap_ulong(value) + 1 > 1;
}

// Declared and never defined, so it links only where it is passed by value.
struct Config { static const int three = 3; static const unsigned char five = 5; };
enum { seven = 7 };

#define IF_IT_COMPILES(...)                                              \
  [&](auto &a, auto &b) {                                                \
    if constexpr (requires { __VA_ARGS__; }) {                           \
      show((__VA_ARGS__)); show(a); show(b);                             \
    } else {                                                             \
      printf(" none");                                                   \
    }                                                                    \
  }(a, b)
#define CASE(number, TypeA, TypeB, ...)                                  \
  int case##number = [] {                                                \
    using A = TypeA;                                                     \
    using B = TypeB;                                                     \
    state = number;                                                      \
    for (int i = 0; i < DRAWS; ++i, putchar('\n')) {                     \
      A a = draw<A>();                                                   \
      B b = draw<B>();                                                   \
      int hi = below(widthOf<A>()), lo = below(widthOf<A>());            \
      int up = below(widthOf<B>()), down = below(widthOf<B>());          \
      int n = below(2 * widthOf<A>() + 7) - widthOf<A>() - 3;            \
      printf("%d", number); show(a); show(b);                            \
      printf(" hi=%d lo=%d up=%d down=%d n=%d ->", hi, lo, up, down, n); \
      __VA_ARGS__;                                                       \
    }                                                                    \
    return 0;                                                            \
  }();
#define TYPE(...) __VA_ARGS__
int main() {}
)";

} // namespace bittrue
