// Generates programs that print the type and the bits of random expressions on
// the HLS types, to be compiled on two sets of headers.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>
#include <string>
#include <vector>

namespace bittrue {

/// Each expression runs on this many draws of its operands.
constexpr int drawsPerExpression = 24;

/// What precedes the expressions. A program prints one line per draw, which
/// starts with the expression's number.
constexpr const char *expressionPrelude = R"(
#include <ap_fixed.h>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <random>
#include <sstream>
#include <type_traits>

std::mt19937_64 rng;
bool pattern[4096];
int below(int limit) { return rng() % limit; }

// Random bits, all equal but the ends, or a short run among equal ones. The
// vendor's long division and multiplication fail on some long runs, so their
// wide operands get random bits only.
int widestRun;
void drawPattern(int width) {
  int kind = width > widestRun ? 0 : below(4), fill = below(2), low = below(width), high = low + below(6);
  if (kind == 3) low = 0;
  for (int i = 0; i < width; ++i) {
    bool free = kind == 0 || (kind == 1 ? i == 0 || i == width - 1 : i >= low && i <= high);
    pattern[i] = free ? below(2) : fill;
  }
}
template <class T> T draw() {
  T value = 0;
  if constexpr (std::is_floating_point_v<T>) {
    value = std::ldexp(double(int64_t(rng()) >> below(64)), below(3) ? -below(12) : below(150) - 110);
  } else if constexpr (std::is_integral_v<T>) {
    drawPattern(8 * sizeof(T));
    for (int i = 8 * sizeof(T); i--;) value = T(uint64_t(value) << 1 | pattern[i]);
  } else {
    drawPattern(T::width);
    for (int i = 0; i < T::width; ++i) value[i] = pattern[i];
  }
  return value;
}

template <int W, bool S> void show(const ap_int_base<W, S> &value) {
  printf(" int<%d,%d> ", W, S);
  for (int i = W; i--;) putchar('0' + value[i]);
}
template <int W, int I, bool S, ap_q_mode Q, ap_o_mode O, int N>
void show(const ap_fixed_base<W, I, S, Q, O, N> &value) {
  printf(" fixed<%d,%d,%d> ", W, I, S);
  for (int i = W; i--;) putchar('0' + value[i]);
}
template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0> void show(T value) {
  printf(" native<%zu,%d,%d> %La", sizeof(T), std::is_signed_v<T>, std::is_integral_v<T>, (long double)value);
}
void show(const std::string &text) { printf(" %s", text.c_str()); }
template <class T> std::string streamed(const T &value, int precision) {
  std::ostringstream out;
  out.precision(precision);
  out << value;
  return out.str();
}

#define CASE(number, TypeA, TypeB, ...)                                  \
  int case##number = [] {                                                \
    using A = TypeA;                                                     \
    using B = TypeB;                                                     \
    widestRun = strpbrk(#__VA_ARGS__, "/%") ? 32                         \
                : strchr(#__VA_ARGS__, '*') ? 64 : 4096;                 \
    rng.seed(number);                                                    \
    for (int i = 0; i < DRAWS; ++i, putchar('\n')) {                     \
      A a = draw<A>();                                                   \
      B b = draw<B>();                                                   \
      int hi = below(A::width), lo = below(A::width);                    \
      int n = below(2 * A::width + 7) - A::width - 3;                    \
      printf("%d", number); show(a); show(b);                            \
      printf(" hi=%d lo=%d n=%d ->", hi, lo, n);                         \
      __VA_ARGS__;                                                       \
    }                                                                    \
    return 0;                                                            \
  }();
#define TYPE(...) __VA_ARGS__
int main() {}
)";

/// A family of expressions on `a` of type `A` and `b` of type `B`, with bit
/// positions `hi` and `lo` of `a`, and a shift distance `n`.
struct Form {
  /// For `A` and `B`: i is an ap_int, f an ap_fixed, q one with random modes,
  /// n a native integer and r a float.
  const char *types;
  /// `@` stands for one of `choices`.
  const char *code;
  const char *choices = "";
  int weight = 1;
};

constexpr const char *ringOps = "+ - * & | ^";
constexpr const char *comparisons = "== != < <= > >=";

/// A condition keeps out division by zero, or a fault of the vendor's headers
/// that docs/hls-types.md lists.
constexpr Form forms[] = {
    {"ii", "show(a @ b)", ringOps, 5},
    {"ii", "if (b != 0) show(a @ b)", "/ %", 5},
    {"ii", "show(a @ b)", comparisons, 5},
    {"in", "show(a @ b); show(b @ a)", ringOps, 2},
    {"in", "if (b) show(a @ b); if (a != 0) show(b @ a)", "/ %", 2},
    {"in", "show(a @ b); show(b @ a)", comparisons, 2},
    {"ii", "show(a @= b)", ringOps},
    {"in", "show(a @= b)", "+ - * & | ^ << >>"},
    {"ii", "if (b != 0) show(a @= b)", "/ %"},
    {"ii", "show(a @ n); show(a @ ap_int<10>(n)); show(a @ b)", "<< >>", 2},
    {"in", "show(a @ unsigned(n)); show(1 @ ap_uint<4>(a))", "<< >>"},
    {"ii", "show(@a); show(a)", "- + ~ ! ++ --"},
    {"ii", "show(a@); show(a)", "++ --"},
    {"ii", "show(A(b)); show(B(a))"},
    {"in", "show(A(b)); show(B(a))"},
    {"ir", "if (b >= 0 || b <= -0.5) show(A(b)); show(B(a))", "", 2},
    {"ir", "if (a != 0 && b) { show(a @ b); show(b @ a); }", "+ - * /"},
    {"ir", "if (A::width <= 64) show(a @ b)", comparisons},
    {"ii", "show(a.@())",
     "to_int to_uint to_int64 to_uint64 to_char length countLeadingZeros "
     "reverse sign iszero and_reduce or_reduce nor_reduce",
     2},
    {"ii", "if (A::width > 64 || A::width % 2 == 0 || !a.sign()) show(a.@())",
     "xor_reduce xnor_reduce"},
    {"ii", "if (A::width <= 64) show(a.nand_reduce())"},
    {"ii", "a.@(hi); show(a)", "set clear invert"},
    {"ii", "if (A::width <= 64 || !a.sign()) show(a.@(hi))", "lrotate rrotate"},
    {"ii", "if (A::width <= 64) show(a.to_string(@))", "2 8 16"},
    {"ii", "show(a.to_string(10)); show(streamed(a, 6))"},
    {"ii",
     "if (A::width <= 64 || B::width > 64) show(B(a.to_string(@).c_str()))",
     "10 16"},
    {"ii", "show(B(a(hi, lo))); show(a(hi, lo).length()); show(bool(a[hi]))"},
    {"ii", "a(hi, lo) = b; show(a); a[hi] = b; show(a)", "", 2},
    {"in", "a(hi, lo) = b; show(a)"},
    {"ii", "show(a(hi, lo) @ b); show(b @ a(hi, lo))", "+ - * & | ^ == <", 2},
    {"in", "show(a(hi, lo) @ b)", "+ - * & | ^ == <"},
    {"ii", "show(a(hi, lo) @ b.range())", "+ - * & | ^ == <"},
    {"ii", "show(a[hi] @ b); show(b @ a[hi]); show(a[hi] @ 2)", "+ - * & == <"},
    {"ii", "show((a, b).get()); show((a(hi, lo), b, a[hi]).get())"},
    {"ii", "(a, b) = draw<ap_uint<150>>(); show(a); show(b)"},
    {"in", "show((a, b)); show((b, a))"},
    {"ff", "show(a @ b)", ringOps, 5},
    {"ff", "if (b != 0 && ~b != 0) show(a / b)", "", 3},
    {"ff", "show(a @ b)", comparisons, 4},
    {"fi", "show(a @ b); show(b @ a)", "+ - * & | ^ == < >=", 2},
    {"fn", "show(a @ b); show(b @ a)", "+ - * & | ^ == < >=", 2},
    {"fi",
     "if (b != 0 && ~b != 0) show(a / b); if (a != 0 && ~a != 0) show(b / a)"},
    {"fn", "if (b && b != -1) show(a / b); if (a != 0 && ~a != 0) show(b / a)"},
    {"fr", "show(a @ double(b)); show(double(b) @ a)", comparisons},
    {"qf", "show(A(b))", "", 10},
    {"qr", "show(A(b))", "", 5},
    {"qi", "show(A(b))", "", 2},
    {"qn", "show(A(b))"},
    {"qf", "show(a @= b)", ringOps, 2},
    {"qi", "show(a @ n); show(a @ ap_int<10>(n)); show(a @= n)", "<< >>"},
    {"qi", "show(@a)", "- ~ !"},
    {"fi", "if (A::iwidth > 0) { show(B(a)); show(b += a); }", "", 2},
    {"fn", "if (A::iwidth > 0) show(B(a))"},
    {"fr", "show(a.to_double()); show(B(a))"},
    {"fi", "show(B(a(hi, lo))); a(hi, lo) = b; show(a)"},
    {"fi", "if (A::iwidth <= A::width) show(a.to_string(10))"},
    {"fi",
     "if (A::iwidth <= A::width && A::width < 64 && !a.is_neg()) "
     "show(a.to_string(@))",
     "2 8 16"},
    {"fi", "if (unsigned(A::width - A::iwidth) < 14) show(streamed(a, @))",
     "6 12"},
    {"qf", "if (B::iwidth <= B::width) show(A(b.to_string(@).c_str()))",
     "10 16"},
};

class ExpressionGenerator {
public:
  explicit ExpressionGenerator(unsigned seed) : random(seed) {
    for (const Form &form : forms)
      weighted.insert(weighted.end(), form.weight, &form);
  }

  /// One line of a program. Forms take turns, so that few lines cover them all.
  std::string line(int number) {
    const Form &form = *weighted[number % weighted.size()];
    std::string choice = pick(form.choices), code;
    for (char c : llvm::StringRef(form.code))
      code += c == '@' ? choice : std::string(1, c);
    std::string a = type(form.types[0]), b = type(form.types[1]);
    return llvm::formatv("CASE({0}, TYPE({1}), TYPE({2}), {3})", number, a, b,
                         code);
  }

private:
  int below(int limit) { return random() % limit; }

  std::string pick(llvm::StringRef choices) {
    llvm::SmallVector<llvm::StringRef> words;
    choices.split(words, ' ');
    return words[below(words.size())].str();
  }

  std::string type(char kind) {
    if (kind == 'n')
      return pick("bool char int8_t uint8_t int16_t uint16_t int32_t uint32_t "
                  "int64_t uint64_t");
    if (kind == 'r')
      return pick("float double");
    const char *sign = below(2) ? "" : "u";
    if (kind == 'i')
      return llvm::formatv(
          "ap_{0}int<{1}>", sign,
          pick("1 2 3 7 8 9 16 24 31 32 33 48 63 64 65 100 128 129 300"));
    int width = std::stoi(pick("1 2 4 6 8 12 16 24 32 33 48 64 72 130"));
    int whole = below(width + 7) - 3;
    std::string fitting = kind == 'q' ? modes(width, !*sign) : "";
    return llvm::formatv("ap_{0}fixed<{1}, {2}{3}>", sign, width, whole,
                         fitting);
  }

  std::string modes(int width, bool isSigned) {
    std::string rounding =
        pick("RND RND_ZERO RND_MIN_INF RND_INF RND_CONV TRN TRN_ZERO");
    std::string overflow = pick(isSigned ? "SAT SAT_ZERO SAT_SYM WRAP WRAP_SM"
                                         : "SAT SAT_ZERO SAT_SYM WRAP");
    int saturated = overflow[0] == 'W' ? below(std::min(width, 3) + 1) : 0;
    return llvm::formatv(", AP_{0}, AP_{1}, {2}", rounding, overflow,
                         saturated);
  }

  std::mt19937 random;
  std::vector<const Form *> weighted;
};

} // namespace bittrue
