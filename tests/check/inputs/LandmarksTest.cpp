#include "check/inputs/CppLiterals.h"
#include "check/inputs/Inputs.h"
#include "data/Float.h"
#include "interp/Interpreter.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <gmock/gmock.h>
#include <set>

namespace bittrue {
namespace {

/// On how many generated trials the function gives true. `body` defines `%r`.
size_t hits(llvm::StringRef arguments, llvm::StringRef body,
            llvm::StringRef globals = "") {
  std::string text =
      llvm::formatv("{0}\nfunc.func @top({1}) -> i1 {{\n{2}\nreturn %r : i1\n}",
                    globals, arguments, body);
  auto module = Module::parse(text, "k.mlir");
  if (!module) {
    ADD_FAILURE() << toString(module.takeError()) << text;
    return 0;
  }
  Kernel kernel = llvm::cantFail(findKernel(*module, "top"));
  auto source =
      llvm::cantFail(generateInputs(kernel, {.seed = 1, .mostTrials = 9000}));
  return llvm::count_if(
      llvm::cantFail(Interpreter::compile(kernel)).run(source->next(SIZE_MAX)),
      [](const Outcome &outcome) {
        return outcome.finished() && outcome.outputs[0].word(0) == 1;
      });
}

/// Where `%y`, which `body` computes from `%x`, equals the constant.
size_t equalities(llvm::StringRef from, llvm::StringRef body,
                  llvm::StringRef to, llvm::StringRef constant) {
  return hits(("%x: " + from).str(),
              llvm::formatv("{0}\n%c = arith.constant {1} : {2}\n"
                            "%r = arith.{3}, %y, %c : {2}",
                            body, constant, to,
                            to[0] == 'i' ? "cmpi eq" : "cmpf oeq")
                  .str());
}

TEST(Landmarks, AreFoundBehindCastsScalesAndOffsets) {
  for (auto [from, body, to, constant] :
       std::vector<std::array<const char *, 4>>{
           {"f32", "%y = arith.extf %x : f32 to f64", "f64", "1234.5625"},
           {"f64", "%y = arith.truncf %x : f64 to f32", "f32", "0.3"},
           {"f32", "%y = arith.negf %x : f32", "f32", "0.3"},
           {"f64", "%y = math.sqrt %x : f64", "f64", "77.125"},
           {"f32", "%y = arith.bitcast %x : f32 to i32", "i32", "0x4B3C614E"},
           {"f32", "%y = arith.fptosi %x : f32 to i32", "i32", "98765"},
           {"i32", "%y = arith.sitofp %x : i32 to f64", "f64", "-987654.0"},
           {"i32", "%y = arith.extui %x : i32 to i64", "i64", "4000000123"},
           {"i128", "%y = arith.extsi %x : i128 to i200", "i200",
            "-123456789012345678901234567890"},
           {"f32",
            "%k = arith.constant 255.0 : f32 %y = arith.mulf %x, %k : f32",
            "f32", "77.0"},
           {"i32",
            "%k = arith.constant 7 : i32 %m = arith.muli %k, %x : i32\n"
            "%o = arith.constant 50001 : i32 %y = arith.subi %o, %m : i32",
            "i32", "-8591968"},
           {"i32", "%k = arith.constant 9 : i32 %y = arith.shrsi %x, %k : i32",
            "i32", "54321"},
           {"i32",
            "%k = arith.constant 0x1234567 : i32 %y = arith.xori %x, %k : i32",
            "i32", "0"},
           {"!allo.Fixed<32, 12>",
            "%y = allo.fixed_to_float(%x) : !allo.Fixed<32, 12> -> f64", "f64",
            "1234.567138671875"}})
    EXPECT_GE(equalities(from, body, to, constant), 5U) << body;
}

TEST(Landmarks, IncludeFixedPointConstants) {
  EXPECT_GE(hits("%x: !allo.Fixed<32, 16>", R"(
    %f = arith.constant 0.3 : f32
    %c = allo.float_to_fixed(%f) : f32 -> !allo.Fixed<32, 16>
    %r = allo.cmp_fixed eq, %x, %c : !allo.Fixed<32, 16>)"),
            5U);
}

TEST(Landmarks, FollowBuffersAndCalls) {
  EXPECT_GE(hits("%a: memref<64xi32>", R"(
    %k = arith.constant 31337 : i32
    %cell = memref.alloca() : memref<i32>
    affine.store %k, %cell[] : memref<i32>
    %x = affine.load %a[17] : memref<64xi32>
    %key = affine.load %cell[] : memref<i32>
    %r = call @same(%x, %key) : (i32, i32) -> i1)",
                 R"(func.func @same(%x: i32, %y: i32) -> i1 {
    %twice = arith.constant 1000 : i32
    %s = arith.addi %x, %twice : i32
    %r = arith.cmpi eq, %s, %y : i32
    return %r : i1
  })"),
            5U);
}

TEST(Landmarks, MeetSeveralConditionsAtOnce) {
  EXPECT_GE(hits("%a: memref<4xi32>, %mode: i32", R"(
    %k0 = arith.constant 71717 : i32
    %k1 = arith.constant -92929 : i32
    %k2 = arith.constant 4242 : i32
    %x0 = affine.load %a[0] : memref<4xi32>
    %x1 = affine.load %a[3] : memref<4xi32>
    %e0 = arith.cmpi eq, %x0, %k0 : i32
    %e1 = arith.cmpi eq, %x1, %k1 : i32
    %e2 = arith.cmpi eq, %mode, %k2 : i32
    %both = arith.andi %e0, %e1 : i1
    %r = arith.andi %both, %e2 : i1)"),
            5U);
}

TEST(Landmarks, ReachEachEntryOfALongTable) {
  std::string table;
  for (int entry = 0; entry < 700; ++entry)
    table += (entry ? ", " : "") + std::to_string(1000003 + 7919 * entry);
  for (int entry : {0, 333, 699})
    EXPECT_GE(hits("%x: i32",
                   llvm::formatv(R"(
      %table = memref.get_global @table : memref<700xi32>
      %t = affine.load %table[{0}] : memref<700xi32>
      %r = arith.cmpi eq, %x, %t : i32)",
                                 entry)
                       .str(),
                   "memref.global constant @table : memref<700xi32> = dense<[" +
                       table + "]>"),
              2U);
}

TEST(Landmarks, IncludeBoundsAndCases) {
  EXPECT_GE(hits("%x: index", R"(
    %r = scf.index_switch %x -> i1
    case 777777 { %t = arith.constant true  scf.yield %t : i1 }
    default { %f = arith.constant false  scf.yield %f : i1 })"),
            5U);
  // True where the clamp changes its operand by the least step.
  EXPECT_GE(hits("%x: tensor<1xi16>", R"(
    %y = tosa.clamp %x {min_val = -999 : i16, max_val = 12345 : i16}
        : (tensor<1xi16>) -> tensor<1xi16>
    %i = arith.constant 0 : index
    %a = tensor.extract %x[%i] : tensor<1xi16>
    %b = tensor.extract %y[%i] : tensor<1xi16>
    %d = arith.subi %a, %b : i16
    %z = math.ctlz %d : i16
    %k = arith.constant 15 : i16
    %r = arith.cmpi eq, %z, %k : i16)"),
            5U);
}

TEST(Landmarks, IncludeTheFloatsThatAreNoNumbers) {
  EXPECT_GE(hits("%x: f32", "%r = arith.cmpf uno, %x, %x : f32"), 10U);
  for (const char *bits : {"0x7F800000", "0xFF800000"})
    EXPECT_GE(equalities("f32", "%y = arith.negf %x : f32", "f32", bits), 10U);
}

TEST(Variations, BringNearlyEqualArguments) {
  // No constant gives these away, and small numbers do not count.
  EXPECT_GE(hits("%x: i64, %y: i64", R"(
    %n = arith.xori %x, %y : i64
    %ones = math.ctpop %n : i64
    %all = arith.constant 64 : i64
    %opposite = arith.cmpi eq, %ones, %all : i64
    %own = math.ctpop %x : i64
    %few = arith.constant 20 : i64
    %spread = arith.subi %own, %few : i64
    %random = arith.cmpi ult, %spread, %few : i64
    %r = arith.andi %opposite, %random : i1)"),
            1U);
}

std::set<double> literalsOf(llvm::StringRef text) {
  std::set<double> numbers;
  for (const Dyadic &number : cppLiterals(text, "k.cpp"))
    numbers.insert(number.toDouble());
  return numbers;
}

TEST(CppLiterals, AreReadInEverySpelling) {
  for (auto [text, number] : std::vector<std::pair<const char *, double>>{
           {"x == 1'000'003ULL", 1000003},
           {"x == 0xDEAD'BEEFu", 0xDEADBEEF},
           {"x == 0x1F", 31},
           {"x == 0b1011", 11},
           {"x == 0755", 493},
           {"x < -77", -77},
           {"x > 0.3f", 0.3F},
           {"x > .3", 0.3},
           {"x > 5.", 5},
           {"x > 1e-3L", 1e-3},
           {"x > 0x1.8p3f", 12},
           {"c == 'G'", 71},
           {"x >= (1 << 20) + 5", 1048581},
           {"x >= (long)3 << 20", 3145728},
           {"x > y * 2 && x < 7 / 2.0", 3.5},
           {"if (x * 3 + 7 == 1000)", 331},
           {"if (a[i] - 100 - 20 > 5000)", 5120},
           {"return (x >> 8) == 0x1234;", 0x123400},
           {"x.range(31, 16) == 0xBEEF", 0xBEEF0000},
           {"switch (x) { case -3 + 50: ; }", 47},
           {"x > M_PI / 3", M_PI / 3},
           {"ap_uint<96>(\"0x123456789\")", 0x123456789},
           {"const int a = 300; enum { b = a * 3 }; x == b + 1", 901},
           {"#define A (100)\n#define B(n) (A * \\\n(n))\nx == B(7) + 1", 701},
           {"s = \"//\"; x == 4711", 4711}})
    EXPECT_THAT(literalsOf(text), testing::Contains(number)) << text;
}

TEST(CppLiterals, LeaveOutCommentsAndNames) {
  EXPECT_THAT(literalsOf("int32_t v17; // 18\n/* 19\n20 */"),
              testing::IsEmpty());
}

TEST(CppLiterals, SurviveWhatIsNoCpp) {
  for (const char *text :
       {"#define A A A A A A A A\nA", "#define F(x) F(x x)\nF(1", "1 / 0 % 0",
        "1 << 99999999999 << -1", "'", "\"\\", "( a )", "1e999999999",
        "#define"})
    EXPECT_LE(literalsOf(text).size(), 8U) << text;
}

} // namespace
} // namespace bittrue
