#include "support/Limits.h"
#include "tests/ir/Reading.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

#if LLVM_ADDRESS_SANITIZER_BUILD
#include <sanitizer/lsan_interface.h>
#endif

using namespace bittrue;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

namespace {

std::string repeat(llvm::StringRef text, unsigned count) {
  return llvm::join(std::vector(count, text), "");
}

TEST(Module, NeverFolds) {
  EXPECT_THAT(readBack(inFunction("%k = arith.constant 1 : i8\n"
                                  "%r = arith.addi %k, %k : i8")),
              HasSubstr("arith.addi"));
}

TEST(Module, CopiesPrintAlike) {
  auto module = llvm::cantFail(Module::parse(inFunction(""), "k.mlir"));
  EXPECT_EQ(module->clone()->print(), module->print());
  auto sent = llvm::cantFail(Module::deserialize(module->serialize()));
  EXPECT_EQ(sent->print(), module->print());
  EXPECT_EQ(sent->name(), "k.mlir");
}

TEST(Module, AByteOrderMarkAndCrlfChangeNothing) {
  for (std::string rest : {"return }", "oops }"})
    EXPECT_EQ(readBack("\xEF\xBB\xBF"
                       "func @f() { // c\r\n" +
                       rest + "\r\n"),
              readBack("func @f() { // c\n" + rest + "\n"));
  EXPECT_EQ(readBack("\xEF\xBB\xBF}"), readBack("}"));
}

TEST(Module, RefusesWhatIsNotAFileOfText) {
  EXPECT_THAT(show(Module::load("no/such.mlir")),
              StartsWith("no/such.mlir: cannot read the file: No such file"));
  EXPECT_EQ(show(Module::load(".")), ".: this is a folder, not a file");
  EXPECT_THAT(readBack({"\xFF\xFEm\0", 4}), HasSubstr("UTF-16"));
  EXPECT_THAT(readBack({"m\0o\0d\0", 6}), HasSubstr("UTF-16"));
  EXPECT_THAT(readBack("\n// caf\xE9\n"),
              StartsWith("k.mlir:2:7: the file is not in UTF-8"));
  EXPECT_THAT(readBack({"module\0", 7}), HasSubstr("zero byte"));
  EXPECT_THAT(readBack("ML\xEFR"), HasSubstr("bytecode"));
}

TEST(Module, RefusesAnUnknownOpByName) {
  for (const char *op : {"foo.bar %a", R"("foo.bar"() : () -> ())"})
    EXPECT_THAT(readBack(inFunction(op)),
                AllOf(StartsWith("k.mlir:2:"), HasSubstr("'foo.bar' is not")));
  for (const char *op : {"hcl.nope %a", R"("hcl.nope"() : () -> ())"})
    EXPECT_THAT(readBack(inFunction(op)),
                AllOf(StartsWith("k.mlir:2:"), HasSubstr("'hcl.nope' is not")));
}

TEST(Module, RefusesWhatIsPastALimit) {
  auto nested = [](unsigned depth) {
    return readBack(repeat("module {", depth) + repeat("}", depth));
  };
  EXPECT_THAT(nested(limits::nesting), StartsWith("module {"));
  EXPECT_THAT(nested(limits::nesting + 1), HasSubstr("nested deeper"));
  EXPECT_THAT(readBack("#a = dense<" + repeat("[", 100000)),
              HasSubstr("nested deeper"));
  EXPECT_THAT(readBack("#a = affine_map<(d) -> (d" + repeat(" + d", 100000)),
              HasSubstr("more operators"));
  EXPECT_THAT(readBack("#a = " + repeat("9", 100000)),
              HasSubstr("more digits"));

  std::string chain = "#a0 = 0\n";
  for (unsigned depth = 0; depth <= limits::nesting; ++depth)
    chain += llvm::formatv("#a{0} = [#a{1}]\n", depth + 1, depth);
  EXPECT_THAT(readBack(chain), HasSubstr("nested deeper"));

  auto taking = [](const std::string &type) {
    return readBack("\nfunc.func private @f(" + type + ")");
  };
  EXPECT_THAT(taking("i16384"), StartsWith("module {"));
  EXPECT_THAT(taking("memref<2xi16385>"),
              AllOf(StartsWith("k.mlir:2:30:"), HasSubstr("wider than")));
  EXPECT_THAT(taking("memref<4294967296x4294967296xi8>"),
              HasSubstr("more elements"));
}

TEST(Module, RefusesAShortTextThatStandsForAHugeOne) {
  std::string doubling = "!a0 = i8\n";
  for (unsigned depth = 0; depth < 60; ++depth)
    doubling +=
        llvm::formatv("!a{0} = tuple<!a{1}, !a{1}>\n", depth + 1, depth);
  EXPECT_THAT(readBack(doubling + "func @f(%a: !a60) -> i8 { return %a : i8 }"),
              HasSubstr("more bytes from other aliases"));
  EXPECT_THAT(readBack("#a = dense<[" + repeat("0, ", 2999) +
                       "1]> : tensor<3000xui16777215>"),
              HasSubstr("wider than"));
  EXPECT_THAT(readBack(repeat("bufferization.to_tensor %m : memref<", 60) +
                       "i8" + repeat(">", 60)),
              HasSubstr("this op is malformed"));
  EXPECT_THAT(
      readBack(inFunction(
          R"(%r = "tosa.tile"(%t) {multiples = dense<1> : tensor<99999999999xi8>}
                     : (tensor<4xf32>) -> tensor<4xf32>)")),
      HasSubstr("needs integers of up to 32 bits for 'multiples'"));
}

TEST(Module, RefusesAWordThatMlirReadsInQuadraticTime) {
  EXPECT_THAT(readBack("#a = 1." + repeat("1", 400000) + " : f32"),
              HasSubstr("more digits"));
  auto ofRank = [](unsigned rank, llvm::StringRef size) {
    return readBack("func private @f(tensor<" + repeat(size, rank) + "index>)");
  };
  for (llvm::StringRef size : {"1x", "?x", "0x"}) {
    EXPECT_THAT(ofRank(limits::nesting, size), StartsWith("module {"));
    EXPECT_THAT(ofRank(limits::nesting + 1, size), HasSubstr("more axes"));
  }
}

TEST(Module, UsesOfAnAliasAreNoPartOfIt) {
  for (const char *use : {"func.func private @f{0}(!t)\n",
                          R"("func.func"() <{{function_type = (!t) -> (),
                             sym_name = "f{0}", sym_visibility = "private"}> ({{})
                             : () -> () )"}) {
    std::string text = "!t = i8\n";
    for (unsigned count = 0; count < 2 * limits::nesting; ++count)
      text += llvm::formatv(use, count);
    EXPECT_THAT(readBack(text), StartsWith("module {"));
  }
}

TEST(Module, SurvivesWhatCrashesMlir) {
#if LLVM_ADDRESS_SANITIZER_BUILD
  // MLIR cannot free what it held when it crashed.
  __lsan::ScopedDisabler leaksAreExpected;
#endif
  EXPECT_THAT(readBack(inFunction(
                  "%r = memref.alloc() {k = array<index: 0>} : memref<i8>")),
              StartsWith("k.mlir:2:"));
  EXPECT_THAT(readBack(inFunction(
                  R"(linalg.generic {iterator_types = ["parallel", [5, 6]]})")),
              HasSubstr("an iterator type is"));
  EXPECT_THAT(readBack(inFunction("linalg.generic {iterator_types = "
                                  "[#linalg.iterator_type<parallel>]}")),
              HasSubstr("an iterator type is"));
  EXPECT_THAT(readBack(inFunction("")), StartsWith("module {"));
}

TEST(Module, LooksThroughAliasesForIteratorTypes) {
  auto withItem = [](const std::string &item, const std::string &trait) {
    return readBack(
        "#map = affine_map<(d0) -> (d0)>\n#first = " + item +
        "\n#item = #first\n#list = [#item]\n"
        "#trait = {indexing_maps = [#map], iterator_types = #list}\n"
        "func.func @f(%a: memref<2xi8>) {\n linalg.generic " +
        trait +
        " outs(%a : memref<2xi8>) {\n"
        "^bb0(%x: i8): linalg.yield %x : i8 }\n return }");
  };
  for (const char *trait :
       {"#trait", "{indexing_maps = [#map], iterator_types = #list}",
        R"({indexing_maps = [#map], "iterator_types" = [#item]})"}) {
    EXPECT_THAT(withItem(R"("parallel")", trait),
                HasSubstr(R"(iterator_types = ["parallel"])"));
    for (const char *item : {"#map", "#linalg.iterator_type<parallel>"})
      EXPECT_THAT(withItem(item, trait), HasSubstr("an iterator type is"));
  }
}

TEST(Module, AMessageIsOneLine) {
  EXPECT_EQ(readBack("func.func @f() { affine.for %i = 0 to 4 {} }"),
            "k.mlir:1:18: the block ends here without a terminator, such as "
            "'return'");
}

TEST(Module, ALongListOfNegativeNumbersIsNoExpression) {
  EXPECT_THAT(readBack("#a = dense<[" + repeat("-1, ", 4999) +
                       "-1]> : tensor<5000xi8>"),
              Not(HasSubstr("limit")));
}

TEST(Module, EveryTruncationLoadsOrIsRefused) {
  std::string text = R"(func @f(%m: memref<4xf32, offset: 0, strides: [1]>,
      %p: !llvm.ptr<f32>, %t: tensor<4xf32>) {
    %x = llvm.load %p : !llvm.ptr<f32>
    %r = linalg.fill(%x, %t) : f32, tensor<4xf32> -> tensor<4xf32>
    %e = linalg.init_tensor [4] : tensor<4xf32>
    %b = bufferization.to_memref %e : memref<4xf32>
    memref.tensor_store %r, %b : memref<4xf32> loc("a\"b":1:2)
    return
  })";
  EXPECT_THAT(readBack(text), StartsWith("module {"));
  for (size_t size = 1; size < text.size(); ++size)
    EXPECT_THAT(readBack(text.substr(0, size)), StartsWith("k.mlir:")) << size;
}

} // namespace
