// The lowered fixed-point ops against exact arithmetic, at awkward formats.
#include "tests/sim/jit/dialect/Lowered.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <random>

using namespace bittrue;
using llvm::APFloat;

namespace {

BigInt power(int exponent) { return BigInt(1) << exponent; }

BigInt wrap(const BigInt &number, unsigned width) {
  BigInt rest = number % power(width);
  return rest < 0 ? rest + power(width) : rest;
}

BigInt towardZero(const BigInt &number, int exponent) {
  return exponent >= 0 ? number * power(exponent) : number / power(-exponent);
}

BigInt floored(const BigInt &number, int exponent) {
  return towardZero(exponent < 0 ? number - wrap(number, -exponent) : number,
                    exponent);
}

std::string spell(ElementType type) {
  return llvm::formatv("!allo.{0}Fixed<{1}, {2}>", type.isSigned ? "" : "U",
                       type.width, type.fraction);
}

/// Edges, then numbers of every size with runs of zeros below, as ties have.
std::vector<BigInt> samples(unsigned width, bool isSigned) {
  std::vector<BigInt> all = {0, 1, -1, power(width - 1), power(width - 1) - 1};
  std::mt19937_64 random(width);
  while (all.size() < 400) {
    BigInt bits =
        (BigInt(random()) << 128) + (BigInt(random()) << 64) + random();
    bits = wrap(bits, 1 + random() % width) << (random() % width);
    all.push_back((random() % 2 ? bits : -bits) + (random() % 4 == 0));
  }
  for (BigInt &number : all) {
    number = wrap(number, width);
    if (isSigned && number >= power(width - 1))
      number -= power(width);
  }
  return all;
}

/// An op on `%a` and `%b`, and the number that its result should wrap.
struct Case {
  std::string op;
  std::string type;
  std::function<BigInt(const BigInt &, const BigInt &)> expected;
};

void expectCases(const std::string &operandType, std::vector<BigInt> numbers,
                 const std::vector<Case> &cases) {
  std::vector<std::string> ops, names, types;
  for (const Case &each : cases) {
    names.push_back("%r" + std::to_string(names.size()));
    ops.push_back(names.back() + " = " + each.op + " -> " + each.type);
    types.push_back(each.type);
  }
  std::vector<std::vector<BigInt>> rows;
  for (size_t index = 0; index < numbers.size(); ++index) {
    const BigInt &other =
        numbers[(index + numbers.size() - 1) % numbers.size()];
    rows.push_back({numbers[index], other == 0 ? numbers[2] : other});
  }
  std::string text = llvm::formatv(
      "func.func @f(%a: {0}, %b: {0}) -> ({1}) {{\n{2}\nreturn {3} : {1}\n}",
      operandType, llvm::join(types, ", "), llvm::join(ops, "\n"),
      llvm::join(names, ", "));
  for (auto [row, outcome] : llvm::zip_equal(rows, outcomesOf(text, rows)))
    for (auto [each, output] : llvm::zip_equal(cases, outcome.outputs))
      ASSERT_EQ(output.bits(0),
                wrap(each.expected(row[0], row[1]), output.type().width))
          << each.op << " -> " << each.type << " of " << row[0] << ", "
          << row[1];
}

const ElementType formats[] = {
    ElementType::fixed(1, 0, true),     ElementType::fixed(8, 3, true),
    ElementType::fixed(8, 8, false),    ElementType::fixed(12, -9, true),
    ElementType::fixed(13, 30, true),   ElementType::fixed(64, 20, false),
    ElementType::fixed(40, 160, false), ElementType::fixed(130, 1, true),
    ElementType::fixed(70, 1100, true), ElementType::fixed(28, 20, true)};

struct Float {
  const char *name;
  const llvm::fltSemantics &semantics;
};
const Float floats[] = {{"f16", APFloat::IEEEhalf()},
                        {"bf16", APFloat::BFloat()},
                        {"f32", APFloat::IEEEsingle()},
                        {"f64", APFloat::IEEEdouble()}};

/// The bits of the float nearest to `number` times 2^-fraction.
BigInt nearest(const BigInt &number, int fraction, const Float &type) {
  std::string literal = (number < 0 ? "-0x" : "0x") +
                        BigInt(abs(number)).str(0, std::ios::hex) + "p" +
                        std::to_string(-fraction);
  return APFloat(type.semantics, literal).bitcastToAPInt().getZExtValue();
}

TEST(LoweredFixedPoint, ArithmeticAndCastsAreExact) {
  for (ElementType type : formats) {
    std::string name = spell(type);
    int fraction = type.fraction;
    auto binary = [&](const char *op) -> std::string {
      return llvm::formatv("\"allo.{0}_fixed\"(%a, %b) : ({1}, {1})", op, name);
    };
    auto cast = [&](const std::string &to) {
      return "allo.fixed_to_" + to + "(%a) : " + name;
    };
    std::vector<Case> cases = {
        {binary("add"), name, [](auto a, auto b) { return a + b; }},
        {binary("sub"), name, [](auto a, auto b) { return a - b; }},
        {binary("min"), name, [](auto a, auto b) { return std::min(a, b); }},
        {binary("max"), name, [](auto a, auto b) { return std::max(a, b); }},
        {binary("mul"), name,
         [=](auto a, auto b) { return floored(a * b, -fraction); }},
        {cast("int"), "i17",
         [=](auto a, auto) { return towardZero(a, -fraction); }}};
    // Wide divisions take LLVM long to compile.
    if (fraction < 64)
      cases.push_back({binary("div"), name, [=](auto a, auto b) {
                         return a * power(std::max(fraction, 0)) /
                                (b * power(std::max(-fraction, 0)));
                       }});
    for (ElementType to : formats)
      cases.push_back({cast("fixed"), spell(to), [=](auto a, auto) {
                         return floored(a, to.fraction - fraction);
                       }});
    for (Float to : floats)
      cases.push_back({cast("float"), to.name,
                       [=](auto a, auto) { return nearest(a, fraction, to); }});
    expectCases(name, samples(type.width, type.isSigned), cases);
  }
}

TEST(LoweredFixedPoint, FloatsAreFlooredAndWrapped) {
  for (Float from : floats) {
    unsigned width = APFloat::getSizeInBits(from.semantics);
    auto decode = [=](const BigInt &bits) {
      return APFloat(from.semantics,
                     llvm::APInt(width, static_cast<uint64_t>(bits)));
    };
    std::vector<BigInt> numbers = samples(width, /*isSigned=*/false);
    for (const char *text : {"-0.3", "0.3", "-17.75", "1000.5", "-0.001"})
      numbers.emplace_back(
          APFloat(from.semantics, text).bitcastToAPInt().getZExtValue());
    std::erase_if(numbers, [&](auto bits) { return !decode(bits).isFinite(); });

    std::vector<Case> cases;
    for (ElementType to : formats)
      cases.push_back(
          {std::string("allo.float_to_fixed(%a) : ") + from.name, spell(to),
           [=](auto bits, auto) {
             int exponent = 0;
             double unit =
                 std::frexp(decode(bits).convertToDouble(), &exponent);
             return floored(static_cast<int64_t>(std::ldexp(unit, 53)),
                            exponent - 53 + to.fraction);
           }});
    expectCases(from.name, numbers, cases);
  }
}

TEST(LoweredFixedPoint, SignsComeFromMarksTypesAndPredicates) {
  auto outcomes = outcomesOf(R"(
    !S = !allo.Fixed<16, 2>
    !U = !allo.UFixed<16, 2>
    memref.global "private" constant @table : memref<2xi64> = dense<[-3, 65537]>
    func.func @f(%a: i8) -> (!S, !S, !S, !U, i1, i1, memref<2x!S>) {
      %one = arith.constant 1 : i32
      %c0 = arith.constant 0 : index
      %c7 = arith.constant 7 : index
      %marked = allo.get_slice(%a : i8, %c7, %c0) {unsigned} -> i8
      %u = allo.int_to_fixed(%marked) : i8 -> !S
      %s = allo.int_to_fixed(%a) : i8 -> !S
      %sr = allo.shr_fixed(%s, %one) : (!S, i32) -> !S
      %same = allo.fixed_to_fixed(%s) : !S -> !U
      %ur = allo.shr_fixed(%same, %one) : (!U, i32) -> !U
      %slt = allo.cmp_fixed slt, %s, %u : !S
      %ult = allo.cmp_fixed ult, %s, %u : !S
      %table = allo.get_global_fixed @table : memref<2x!S>
      return %u, %s, %sr, %ur, %slt, %ult, %table
          : !S, !S, !S, !U, i1, i1, memref<2x!S>
    })",
                             {{-1}});
  EXPECT_EQ(integersOf(outcomes[0].outputs),
            (std::vector<BigInt>{1020, -4, -2, 32766, 1, 0, -3, 1}));
}

} // namespace
