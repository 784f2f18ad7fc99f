// Every scalar op in emitted C++, against the interpreter.
#include "tests/sim/csim/Agreement.h"

#include "llvm/Support/FormatVariadic.h"

namespace bittrue::running {
namespace {

using Texts = std::vector<std::string>;

/// A kernel of one op on `%a` and `%b`, which have the type that `T` stands
/// for.
std::string kernel(std::string op, const std::string &type,
                   const std::string &result = "T") {
  std::string text = "func.func @f(%a: T, %b: T) -> (" + result + ") {\n" +
                     (op.starts_with("%") ? "" : "%r = ") + op +
                     "\nreturn %r : " + result + "\n}";
  for (size_t at; (at = text.find('T')) != std::string::npos;)
    text.replace(at, 1, type);
  return text;
}

TEST(CsimScalars, IntegerOpsGoByOpcodeInPlainMlir) {
  Texts all;
  for (std::string type : {"i1", "i7", "i32", "i64", "i129", "index"}) {
    for (std::string op :
         {"addi",      "subi",      "muli",       "divsi", "divui",
          "ceildivsi", "ceildivui", "floordivsi", "remsi", "remui",
          "andi",      "ori",       "xori",       "shli",  "shrsi",
          "shrui",     "minsi",     "minui",      "maxsi", "maxui"})
      all.push_back(kernel("arith." + op + " %a, %b : T", type));
    for (std::string test : {"eq", "ne", "slt", "sge", "ule", "ugt"})
      all.push_back(kernel("arith.cmpi " + test + ", %a, %b : T", type, "i1"));
    for (std::string op : {"absi", "ctlz", "cttz", "ctpop"})
      all.push_back(kernel("math." + op + " %a : T", type));
    all.push_back(kernel("%l, %r = arith.mulsi_extended %a, %b : T", type));
    all.push_back(kernel("%l, %r = arith.mului_extended %a, %b : T", type));
    if (type == "index")
      continue;
    all.push_back(
        kernel("%l, %r = arith.addui_extended %a, %b : T, i1", type, "i1"));
    all.push_back(kernel("math.ipowi %a, %b : T", type));
    for (std::string op : {"extsi", "extui"})
      all.push_back(kernel("arith." + op + " %a : T to i200", type, "i200"));
    for (std::string op : {"index_cast", "index_castui"})
      all.push_back(kernel("arith." + op + " %a : T to index", type, "index"));
  }
  all.push_back(kernel("arith.trunci %a : T to i1", "i8", "i1"));
  all.push_back(kernel("arith.index_castui %a : T to i99", "index", "i99"));
  expectAgreement(all);
}

TEST(CsimScalars, WideProductsAndQuotientsAreExact) {
  Texts all;
  for (std::string type : {"i65", "i161", "i320"}) {
    for (std::string op : {"muli", "divsi", "divui", "remsi", "remui",
                           "floordivsi", "ceildivui"})
      all.push_back(kernel("arith." + op + " %a, %b : T", type));
    all.push_back(kernel("%l, %r = arith.mulsi_extended %a, %b : T", type));
    all.push_back(kernel("%l, %r = arith.mului_extended %a, %b : T", type));
  }
  for (std::string type : {"!allo.Fixed<128, 100>", "!allo.UFixed<100, 130>",
                           "!allo.Fixed<170, -5>", "!allo.UFixed<64, 40>"})
    for (std::string op : {"mul", "div"})
      all.push_back(
          kernel("\"allo." + op + "_fixed\"(%a, %b) : (T, T) -> T", type));
  expectAgreement(all);
}

TEST(CsimScalars, IndexDialect) {
  Texts all;
  for (std::string op :
       {"add",       "sub",  "mul",  "divs", "divu", "ceildivs", "ceildivu",
        "floordivs", "rems", "remu", "and",  "or",   "xor",      "shl",
        "shrs",      "shru", "mins", "minu", "maxs", "maxu"})
    all.push_back(kernel("index." + op + " %a, %b", "index"));
  all.push_back(kernel("index.cmp ult(%a, %b)", "index", "i1"));
  all.push_back(kernel("index.castu %a : T to index", "i5", "index"));
  all.push_back(kernel("index.sizeof", "index"));
  all.push_back(kernel("index.bool.constant true", "i1"));
  expectAgreement(all);
}

TEST(CsimScalars, ConstantsAreExact) {
  Texts all;
  for (auto [value, type] :
       {std::pair{"-9223372036854775808", "i64"},
        {"-9223372036854775808", "index"},
        {"18446744073709551615", "i65"},
        {"-340282366920938463463374607431768211457", "i300"},
        {"5.9604645e-08", "f32"},
        {"16777215.0", "f32"},
        {"0x00000001", "f32"},
        {"0x7F800000", "f32"},
        {"-0.0", "f64"},
        {"0.1", "f64"},
        {"0.1", "f16"},
        {"0.1", "bf16"}})
    all.push_back(kernel(llvm::formatv("arith.constant {0} : T", value), type));
  expectAgreement(all);
}

Texts floatKernels(const std::string &type) {
  Texts all;
  for (std::string op :
       {"arith.addf", "arith.subf", "arith.mulf", "arith.divf", "arith.remf",
        "arith.minimumf", "arith.maximumf", "arith.minnumf", "arith.maxnumf",
        "math.powf", "math.atan2"})
    all.push_back(kernel(op + " %a, %b : T", type));
  for (std::string op :
       {"absf",  "acos",  "acosh", "asin",  "asinh",     "atan",
        "atanh", "cbrt",  "ceil",  "cos",   "cosh",      "erf",
        "erfc",  "exp",   "exp2",  "expm1", "floor",     "log",
        "log10", "log1p", "log2",  "round", "roundeven", "rsqrt",
        "sin",   "sinh",  "sqrt",  "tan",   "tanh",      "trunc"})
    all.push_back(kernel("math." + op + " %a : T", type));
  for (std::string op : {"isnan", "isinf", "isfinite", "isnormal"})
    all.push_back(kernel("math." + op + " %a : T", type, "i1"));
  for (std::string test : {"oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                           "ueq", "ugt", "uge", "ult", "ule", "une", "uno"})
    all.push_back(kernel("arith.cmpf " + test + ", %a, %b : T", type, "i1"));
  all.push_back(kernel("arith.negf %a : T", type));
  all.push_back(kernel("math.copysign %a, %b : T", type));
  all.push_back(kernel("math.fma %a, %b, %a : T", type));
  all.push_back(kernel("%s, %r = math.sincos %a : T", type));
  all.push_back(
      kernel("%p = arith.mulf %a, %b : T\n%r = arith.addf %p, %a : T", type));
  all.push_back(kernel(
      "%n = arith.constant -3 : i8\n%r = math.fpowi %a, %n : T, i8", type));
  for (std::string integer : {"i9", "i64", "i200"})
    for (std::string sign : {"si", "ui"}) {
      all.push_back(
          kernel("arith.fpto" + sign + " %a : T to " + integer, type, integer));
      all.push_back(
          kernel("arith." + sign + "tofp %a : T to " + type, integer, type));
    }
  return all;
}

TEST(CsimScalars, FloatOps) {
  Texts all;
  for (const char *type : {"f16", "bf16", "f32", "f64"})
    llvm::append_range(all, floatKernels(type));
  for (std::string to : {"f16", "bf16", "f32"}) {
    for (std::string mode :
         {"", "downward", "upward", "toward_zero", "to_nearest_away"})
      all.push_back(
          kernel("arith.truncf %a " + mode + " : T to " + to, "f64", to));
    all.push_back(kernel("arith.extf %a : T to f64", to, "f64"));
  }
  all.push_back(kernel("arith.bitcast %a : T to bf16", "i16", "bf16"));
  all.push_back(kernel("arith.bitcast %a : T to i32", "f32", "i32"));
  expectAgreement(all);
}

TEST(CsimScalars, OptimizingChangesNoFloat) {
  expectAgreement(floatKernels("f32"), {.optimize = true});
}

TEST(CsimScalars, FixedPointOps) {
  Texts all;
  for (std::string type :
       {"!allo.Fixed<8, 3>", "!allo.UFixed<13, 13>", "!allo.Fixed<70, 40>",
        "!allo.Fixed<6, 9>", "!allo.Fixed<7, -2>", "!allo.UFixed<32, 8>"}) {
    for (std::string op : {"add", "sub", "mul", "div", "min", "max"})
      all.push_back(
          kernel("\"allo." + op + "_fixed\"(%a, %b) : (T, T) -> T", type));
    for (std::string op : {"shl", "shr"})
      all.push_back(kernel("%n = arith.constant 2 : i32\n%r = allo." + op +
                               "_fixed(%a, %n) : (T, i32) -> T",
                           type));
    for (std::string test : {"eq", "slt", "uge"})
      all.push_back(
          kernel("allo.cmp_fixed " + test + ", %a, %b : T", type, "i1"));
    for (auto [kind, other] : {std::pair<std::string, std::string>{"int", "i9"},
                               {"float", "f16"},
                               {"float", "f64"},
                               {"fixed", "!allo.Fixed<9, 2>"}}) {
      all.push_back(kernel("allo.fixed_to_" + kind + "(%a) : T -> " + other,
                           type, other));
      all.push_back(
          kernel("allo." + kind + "_to_fixed(%a) : T -> " + type, other, type));
    }
  }
  expectAgreement(all);
}

TEST(CsimScalars, BitsLogicAndStructs) {
  std::string positions = R"(%m = arith.constant 7 : index
    %x = arith.index_cast %b : T to index
    %lo = arith.andi %x, %m : index
    %hi = arith.addi %lo, %m : index
    %v = arith.trunci %b : T to i3
    %t = arith.trunci %b : T to i1
    %r = )";
  Texts all;
  for (std::string type : {"i12", "i100"}) {
    all.push_back(
        kernel(positions + "allo.get_bit(%a : T, %hi) -> i1", type, "i1"));
    for (const char *op : {"allo.set_bit(%a : T, %hi, %t : i1) -> T",
                           "allo.get_slice(%a : T, %hi, %lo) -> T",
                           "allo.set_slice(%a : T, %hi, %lo, %v : i3) -> T",
                           "allo.bit_reverse(%a : T)"})
      all.push_back(kernel(positions + op, type));
    all.push_back(kernel("allo.logical_and %a, %b : T, T -> i1", type, "i1"));
  }
  all.push_back(kernel(
      "allo.or { allo.yield %a : i1 }, { allo.yield %b : i1 } : i1", "i1"));
  for (std::string type : {"i5", "f32", "!allo.Fixed<40, 3>"}) {
    std::string pack = "allo.struct_construct(%a, %b) : T, T -> <T, T>";
    all.push_back(kernel(pack, type, "!allo.struct<T, T>"));
    all.push_back(kernel(
        "%s = " + pack + "\n%r = allo.struct_get %s[1] : <T, T> -> T", type));
  }
  expectAgreement(all);
}

TEST(CsimScalars, UnusedPoisonDoesNotTrap) {
  Texts all;
  for (std::string type : {"i8", "i64", "i200"})
    all.push_back(kernel(R"(%l = arith.shli %a, %b : T
      %s = arith.shrsi %l, %b : T
      %i = arith.index_cast %b : T to index
      %j = arith.index_cast %a : T to index
      %g = allo.get_slice(%a : T, %i, %j) -> T
      %nan = arith.constant 0x7FC00000 : f32
      %n = arith.fptosi %nan : f32 to T
      %p = ub.poison : T
      %false = arith.constant false
      %r = arith.select %false, %p, %a : T)",
                         type));
  expectAgreement(all);
  expectAgreement(all, {.optimize = true});
}

Numbers typed(const std::string &ops, const std::vector<Numbers> &inputs) {
  Kernel kernel = kernelOf(
      "func.func @f(%u: i8, %s: i8) -> i16 attributes {itypes = \"us\", "
      "otypes = \"s\"} {\n" +
      ops + "\nreturn %r : i16\n}");
  return runOnce(*must(makeCsim(kernel, {})), kernel, inputs).at(0);
}

TEST(CsimTypedReading, OpsFollowTheirOperandsAndNotTheirOpcodes) {
  EXPECT_THAT(typed("%r = arith.extsi %u : i8 to i16", {{200}, {0}}),
              ElementsAre(200));
  EXPECT_THAT(typed("%r = arith.extui %s : i8 to i16", {{0}, {-2}}),
              ElementsAre(-2));
  EXPECT_THAT(typed("%q = arith.divsi %u, %u {unsigned} : i8\n"
                    "%h = arith.shrsi %u, %q {unsigned} : i8\n"
                    "%r = arith.extsi %h : i8 to i16",
                    {{200}, {0}}),
              ElementsAre(100));
}

TEST(CsimTypedReading, AResultWithoutAMarkIsSigned) {
  EXPECT_THAT(typed("%m = arith.maxui %u, %u : i8\n"
                    "%r = arith.extui %m : i8 to i16",
                    {{200}, {0}}),
              ElementsAre(-56));
}

TEST(CsimTypedReading, SignedAndUnsignedTypesCarryTheirSign) {
  EXPECT_THAT(typed("%x = builtin.unrealized_conversion_cast %s : i8 to ui8\n"
                    "%y = builtin.unrealized_conversion_cast %x : ui8 to i8\n"
                    "%r = arith.extui %y : i8 to i16",
                    {{0}, {-2}}),
              ElementsAre(254));
}

} // namespace
} // namespace bittrue::running
