// Generates programs that print the type and the bits of random expressions on
// the HLS types, to be compiled on two sets of headers.
#pragma once

#include "Prelude.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>
#include <string>
#include <vector>

namespace bittrue {

/// A family of expressions on `a` of type `A` and `b` of type `B`, with bit
/// positions `hi` and `lo` of `a`, `up` and `down` of `b`, and a distance `n`.
struct Form {
  /// For `A` and `B`: i is an ap_int, w a wide one, f an ap_fixed, q one with
  /// random modes, g one whose point is within its bits, n a native integer and
  /// r a float. `=` makes `B` the same as `A`.
  const char *types;
  /// `@` stands for one of `choices`.
  const char *code;
  const char *choices = "";
  int weight = 1;
};

constexpr const char *ringOps = "+ - * & | ^";
constexpr const char *comparisons = "== != < <= > >=";

/// A condition keeps out only what has no result on the vendor's headers.
constexpr Form forms[] = {
    // These aim at faults that random operands seldom meet.
    {"ww",
     "for (int k = 0; k < 50; ++k) { a = draw<A>(); b = draw<B>(); show(a * "
     "b); show(a *= b); }",
     "", 4},
    {"ww",
     "for (int k = 0; k < 50; ++k) { a = draw<A>(); b = draw<B>(); if (b != 0) "
     "{ show(a / b); show(a % b); } }",
     "", 4},
    {"wi",
     "a >>= hi; show(a *= (ap_int<400>(-1) << A::width) + ap_uint<70>(b))", "",
     2},
    {"ww",
     "show(a.lrotate(hi)); show(b.rrotate(up)); show(a += b(up, down)); "
     "a.range() = (b, b); show(a)",
     "", 2},
    {"ii", "a(hi, lo) @= b; show(a); a(lo, hi) @= b(up, down); show(a)",
     "& | ^"},
    {"fi", "ap_fixed<A::width, 0> x; x.range() = a.range(); show(B(x)); "
           "show(x.to_int())"},
    {"ff",
     "ap_fixed<A::width, A::iwidth> x = 0; ap_fixed<B::width, B::iwidth> y = "
     "0; x[A::width - 1] = 1; show(x / ~y)",
     "", 2},
    {"ff",
     "ap_fixed<A::width, A::iwidth, AP_TRN, AP_SAT_SYM> x; x.range() = "
     "a.range(); show(a * ap_fixed<4, 2>(1) @ x)",
     "== < >="},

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
    {"ir", "show(A(b)); show(B(a)); show(a.to_double()); show(a.to_float())",
     "", 2},
    {"ir", "if (a != 0 && b && isfinite(b)) { show(a @ b); show(b @ a); }",
     "+ - * /"},
    {"ir", "show(a @ b); show(b @ a)", comparisons},
    {"ii",
     "show(a.to_int()); show(a.to_uint()); show(a.to_int64()); "
     "show(a.to_uint64()); show(a.to_char()); show(a.to_bool()); "
     "show(bool(a)); show(a.length()); show(a.countLeadingZeros()); "
     "show(a.sign()); show(a.iszero()); show(a.reverse())",
     "", 2},
    {"ii",
     "show(a.and_reduce()); show(a.or_reduce()); show(a.xor_reduce()); "
     "show(a.nand_reduce()); show(a.nor_reduce()); show(a.xnor_reduce())",
     "", 4},
    {"ii", "show(a(hi, lo).and_reduce()); show(a(hi, lo).or_reduce()); "
           "show(a(hi, lo).xor_reduce())"},
    {"ii", "a.@(hi); show(a)", "set clear invert"},
    {"ii", "a.set(b(up, down).get()); show(a); a.b_not(); show(a.get())"},
    {"ii", "show(a.lrotate(hi)); show(a.rrotate(lo))", "", 3},
    {"ww", "show(a * b); show(a *= b)", "", 4},
    {"ww", "if (b != 0) { show(a / b); show(a % b); }", "", 6},
    {"ii",
     "for (int radix : {2, 8, 10, 16}) { show(a.to_string(radix)); "
     "show(a.to_string(radix, false)); show(a(hi, lo).to_string(radix)); }",
     "", 3},
    {"ii", "for (auto base : {std::oct, std::hex, std::dec}) { std::cout << "
           "base; show(streamed(a, 6, 9)); show(streamed(a(hi, lo), 6)); "
           "show(streamed((a, b), 6)); }"},
    {"ii",
     "show(A(drawNumeral(@, 30, false).c_str())); show(A(drawDigits(@, "
     "30).c_str(), @))",
     "2 8 10 16", 4},
    {"ii", "if (A::width <= 64) show(A(drawNumeral(@, 4, true).c_str(), @))",
     "8 10 16"},
    {"ii", "std::istringstream(drawNumeral(@, 9, false)) >> a; show(a)",
     "2 10 16"},
    {"ir", "a(hi, lo) = b; show(a); a[hi] = b; show(a)"},
    {"ii",
     "auto bits = b(up, down); a @= bits; show(a); auto own = a(hi, lo); own "
     "@= b; show(a)",
     "+ * & | ^", 2},
    {"ii",
     "show(std::as_const(a) @ (b, b)); show(typename A::template RType<9, "
     "true>::mult(a))",
     "& | ^"},
    {"ii",
     "show(a @ Config::three); show(Config::five @ a); show(a(hi, lo) @ "
     "Config::three); show(a @ seven)",
     "+ * & << == <", 2},
    {"if", "a = Config::three; b = Config::five; a += Config::five; b *= "
           "Config::three; a(hi, lo) = Config::three; b[up] = Config::five; "
           "show((a, Config::five)); show(b - Config::three)"},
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
    {"ff", "if (b != 0) show(a / b)", "", 4},
    {"ff", "show(a @ b)", comparisons, 4},
    {"qq", "show(a @ b); show(b @ a)", comparisons, 3},
    {"fi", "show(a @ b); show(b @ a)", "+ - * & | ^ == < >=", 2},
    {"fn", "show(a @ b); show(b @ a)", "+ - * & | ^ == < >=", 2},
    {"fi", "if (b != 0) show(a / b); if (a != 0) show(b / a)"},
    {"fn", "if (b) show(a / b); if (a != 0) show(b / a)"},
    {"fr", "show(a @ double(b)); show(double(b) @ a)", comparisons},
    {"qf", "show(A(b))", "", 10},
    {"qr", "show(A(b))", "", 5},
    {"qi", "show(A(b))", "", 2},
    {"qn", "show(A(b))"},
    {"qf", "show(a @= b)", ringOps, 2},
    {"qi", "show(a @ n); show(a @ ap_int<10>(n)); show(a @= n)", "<< >>"},
    {"qn", "show(a @ b); show(a @= b); show(a @= ap_uint<32>(n))", "<< >>", 2},
    {"qi", "show(-a); show(~a); show(!a); show(+a); show(a.getNeg())"},
    {"gi", "show(++a); show(a--); show(a)"},
    {"fi",
     "if (A::iwidth >= 0) { show(B(a)); show(b += a); "
     "show(a.to_ap_int_base(false)); }",
     "", 4},
    {"fn", "if (A::iwidth >= 0) show(B(a)); show(bool(a))", "", 2},
    {"fr", "show(a.to_double()); show(B(a)); show((long double)a)", "", 2},
    {"fr",
     "show(a.template lshift<@>().to_float()); show(a.template "
     "rshift<@>().to_float()); show(a.template lshift<8 * @>().to_double()); "
     "show(a.template rshift<8 * @>().to_double())",
     "120 127 135"},
    {"fi", "show(B(a(hi, lo))); a(hi, lo) = b; show(a)"},
    {"fi", "show(B(a(A::width + up, lo))); a(A::width + up, lo) = b; show(a)"},
    {"ff", "a(hi, lo) = b; show(a); show(a.countLeadingZeros()); "
           "show(a.bits_to_uint64())"},
    {"qq",
     "neg(a, b); show(a); lshift(a, b, up); show(a); rshift(a, b, up); show(a)",
     "", 2},
    {"q=", "A c = 0; b_@(c, a, b); b_not(a, c); show(a)", "and or xor"},
    {"fi",
     "for (int radix : {2, 8, 10, 16}) { show(a.to_string(radix)); "
     "show(a.to_string(radix, false)); }",
     "", 4},
    {"fi",
     "show(streamed(a, 1 + up % 12)); show(streamed(a, 6, 12)); "
     "show(streamed(a(hi, lo), 6))",
     "", 4},
    {"qi", "show(A(drawNumeral(@, 6, true).c_str()))", "2 8 10 10 16", 4},
    {"qf", "show(A(b.to_string(@).c_str()))", "10 16"},
    {"i=",
     "std::complex<A> x(a, b), y(draw<A>(), draw<A>()); show(x @ y); show(x @ "
     "a); show(x == std::complex<A>(a, a))",
     "+ - *"},
    {"q=",
     "std::complex<A> x(a, b), y(draw<A>(), draw<A>()); show(x @ y); show(x @ "
     "a); show(-conj(x)); show(norm(x))",
     "+ - *", 2},
    {"q=", "using C = std::complex<ap_fixed<A::width, A::iwidth>>; C x(a, b), "
           "y(draw<A>(), draw<A>()); if ((C(y.real(), -y.imag()) * y).real() "
           "!= 0) show(x / y)"},
};

/// Every kind of operand, as its type and as it is spelt on the left and on the
/// right.
struct Side {
  char type;
  const char *left, *right;
};
constexpr Side sides[] = {{'n', "a", "b"},
                          {'i', "a", "b"},
                          {'i', "a[hi]", "b[up]"},
                          {'i', "a(hi, lo)", "b(up, down)"},
                          {'i', "(a(hi, lo), a)", "(b(up, down), b)"},
                          {'g', "a", "b"},
                          {'g', "a[hi]", "b[up]"},
                          {'g', "a(hi, lo)", "b(up, down)"}};

/// The operators, in groups whose members have the same overloads.
constexpr const char *operatorGroups[] = {
    "+ - *",    "/ %",   "& | ^",    "<< >>",   "== !=", "< <= > >=",
    "+= -= *=", "/= %=", "&= |= ^=", "<<= >>=", "=",     ","};
constexpr int pairings =
    std::size(sides) * std::size(sides) * std::size(operatorGroups);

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
    return caseOf(number, form.types[0], form.types[1], code);
  }

  /// One operator between two kinds of operand, which may not compile. Every
  /// `pairings` numbers cover them all.
  std::string pairing(int number) {
    constexpr int kinds = std::size(sides);
    const Side &a = sides[number % kinds], &b = sides[number / kinds % kinds];
    std::string op = pick(operatorGroups[number % pairings / (kinds * kinds)]);
    std::string code =
        llvm::formatv("IF_IT_COMPILES({0} {1} {2})", a.left, op, b.right);
    if (op[0] == '/' || op[0] == '%')
      code = llvm::formatv("if (canDivide({0})) {1}", b.right, code);
    // The vendor declares these, but their bodies do not compile.
    if (op == "," && a.type == 'g' && llvm::StringRef(a.left) == "a[hi]")
      code = "show(a)";
    return caseOf(number, a.type, b.type, code);
  }

private:
  std::string caseOf(int number, char left, char right, llvm::StringRef code) {
    std::string a = type(left), b = right == '=' ? a : type(right);
    return llvm::formatv("CASE({0}, TYPE({1}), TYPE({2}), {3})", number, a, b,
                         code);
  }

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
    if (kind == 'w')
      return llvm::formatv("ap_{0}int<{1}>", sign,
                           pick("64 65 96 128 129 192 200 320"));
    int width = std::stoi(pick("1 2 4 6 8 12 16 24 32 33 48 64 72 130"));
    int whole = kind == 'g' ? below(width + 1)
                : below(6)  ? below(width + 7) - 3
                            : 0;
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
