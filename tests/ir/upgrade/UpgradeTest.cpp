#include "ir/upgrade/Upgrade.h"

#include "tests/ir/Reading.h"

#include <gmock/gmock.h>

using namespace bittrue;
using testing::HasSubstr;
using testing::StartsWith;

namespace {

struct Spellings {
  const char *old;
  const char *today;
};

void expectSame(const std::string &old, const std::string &today) {
  EXPECT_THAT(readBack(today), HasSubstr("module {"));
  EXPECT_EQ(readBack(old), readBack(today)) << old;
}

void expectSameOps(std::initializer_list<Spellings> cases) {
  for (auto [old, today] : cases)
    expectSame(inFunction(old), inFunction(today));
}

TEST(Upgrade, Functions) {
  for (const char *old :
       {"func @f() { return }", "builtin.func @f() { std.return }",
        R"("builtin.func"() ({ "std.return"() : () -> () })
           {sym_name = "f", type = () -> ()} : () -> ())"})
    expectSame(old, "func.func @f() { return }");
  expectSame("func private @g(i8)", "func.func private @g(i8)");
}

TEST(Upgrade, Types) {
  for (auto [old, today] : std::initializer_list<Spellings>{
           {"memref<4x!hcl.UFixed<8,3>>", "memref<4x!allo.UFixed<8, 3>>"},
           {"!hcl.struct<!hcl.Fixed<8, 3>>", "!allo.struct<!allo.Fixed<8, 3>>"},
           {"memref<4xf32, offset: 2, strides: [1]>",
            "memref<4xf32, strided<[1], offset: 2>>"},
           {"memref<4x4xf32, offset: ?, strides: [?, 1], 3>",
            "memref<4x4xf32, strided<[?, 1], offset: ?>, 3>"},
           {"!llvm.ptr<i8>", "!llvm.ptr"},
           {"!llvm.ptr<array<4 x ptr<i8>>, 3>", "!llvm.ptr<3>"},
           {"!llvm.struct<(ptr<f32>, i64)>", "!llvm.struct<(ptr, i64)>"}})
    expectSame("func private @g(" + std::string(old) + ")",
               "func.func private @g(" + std::string(today) + ")");
  expectSame("!t = type i8 func private @g(!t)", "func.func private @g(i8)");
}

TEST(Upgrade, OpsOfTheStandardDialect) {
  expectSameOps({
      {"std.call @g(%a) : (i8) -> ()", "call @g(%a) : (i8) -> ()"},
      {"scf.if %c { call @g(%a) : (i8) -> () }",
       "scf.if %c { func.call @g(%a) : (i8) -> () }"},
      {"%r = select %c, %a, %b {unsigned} : i8",
       "%r = arith.select %c, %a, %b {unsigned} : i8"},
      {"%r = std.select %c, %a, %b : i8", "%r = arith.select %c, %a, %b : i8"},
      {R"(assert %c, "m")", R"(cf.assert %c, "m")"},
      {"br ^n ^n:", "cf.br ^n ^n:"},
      {"cond_br %c, ^n, ^n ^n:", "cf.cond_br %c, ^n, ^n ^n:"},
      {"%r = constant 1 : i8", "%r = arith.constant 1 : i8"},
      {"%r = constant @g : (i8) -> ()", "%r = func.constant @g : (i8) -> ()"},
      {"%r = addf %x, %y : f32", "%r = arith.addf %x, %y : f32"},
      {"%r = sexti %a : i8 to i16", "%r = arith.extsi %a : i8 to i16"},
      {"%r = zexti %a : i8 to i16", "%r = arith.extui %a : i8 to i16"},
      {"%r = cmpi slt, %a, %b : i8", "%r = arith.cmpi slt, %a, %b : i8"},
  });
  for (auto [old, today] :
       std::initializer_list<Spellings>{{"addi", "addi"},
                                        {"divi_signed", "divsi"},
                                        {"divi_unsigned", "divui"},
                                        {"remi_signed", "remsi"},
                                        {"remi_unsigned", "remui"},
                                        {"floordivi_signed", "floordivsi"},
                                        {"shift_left", "shli"},
                                        {"shift_right_signed", "shrsi"},
                                        {"shift_right_unsigned", "shrui"},
                                        {"and", "andi"},
                                        {"or", "ori"},
                                        {"xor", "xori"}})
    expectSame(inFunction("%r = " + std::string(old) + " %a, %b : i8"),
               inFunction("%r = arith." + std::string(today) + " %a, %b : i8"));
}

TEST(Upgrade, RenamedOps) {
  expectSameOps({
      {"%r = arith.maxf %x, %y : f32", "%r = arith.maximumf %x, %y : f32"},
      {"%r = arith.minf %x, %y : f32", "%r = arith.minimumf %x, %y : f32"},
      {"%r = math.abs %x : f32", "%r = math.absf %x : f32"},
      {"%r = hcl.get_bit(%a : i8, %i) -> i1",
       "%r = allo.get_bit(%a : i8, %i) -> i1"},
      {R"(%r = "hcl.bit_reverse"(%a) : (i8) -> i8)",
       "%r = allo.bit_reverse(%a : i8)"},
  });
}

TEST(Upgrade, Linalg) {
  expectSameOps({
      {"linalg.fill(%x, %m) {k} : f32, memref<4xf32>",
       "linalg.fill {k} ins(%x : f32) outs(%m : memref<4xf32>)"},
      {"%r = linalg.fill(%x, %t) : f32, tensor<4xf32> -> tensor<4xf32>",
       "%r = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> "
       "tensor<4xf32>"},
      {"%r = linalg.init_tensor [4, %i] : tensor<4x?xf32>",
       "%r = tensor.empty(%i) : tensor<4x?xf32>"},
      {"linalg.matmul_transpose_b ins(%g, %g : memref<4x4xf32>, "
       "memref<4x4xf32>) outs(%g : memref<4x4xf32>)",
       "linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, "
       "affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>] "
       "ins(%g, %g : memref<4x4xf32>, memref<4x4xf32>) "
       "outs(%g : memref<4x4xf32>)"},
      {"linalg.elemwise_unary {fun = #linalg.unary_fn<log>} "
       "ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)",
       "linalg.log {fun = #linalg.unary_fn<log>} "
       "ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)"},
      {"linalg.elemwise_binary ins(%m, %m : memref<4xf32>, memref<4xf32>) "
       "outs(%m : memref<4xf32>)",
       "linalg.add ins(%m, %m : memref<4xf32>, memref<4xf32>) "
       "outs(%m : memref<4xf32>)"},
  });
}

TEST(Upgrade, BuffersAndTensors) {
  expectSameOps({
      {"%r = bufferization.to_memref %t : memref<4xf32, 1>",
       "%r = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32, 1>"},
      {"%r = bufferization.to_memref %t : tensor<4xf32> to memref<4xf32>",
       "%r = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>"},
      {"%r = bufferization.to_tensor %m restrict : memref<4xf32>",
       "%r = bufferization.to_tensor %m restrict : memref<4xf32> to "
       "tensor<4xf32>"},
      {"memref.tensor_store %t, %m : memref<4xf32>",
       "bufferization.materialize_in_destination %t in writable %m : "
       "(tensor<4xf32>, memref<4xf32>) -> ()"},
      {"%r = memref.expand_shape %m [[0, 1]] : memref<4xf32> into "
       "memref<1x4xf32>",
       "%r = memref.expand_shape %m [[0, 1]] output_shape [1, 4] : "
       "memref<4xf32> into memref<1x4xf32>"},
      {R"(%r = "memref.alloc"(%i) {operand_segment_sizes = dense<[1, 0]>
          : vector<2xi32>} : (index) -> memref<?xi8>)",
       "%r = memref.alloc(%i) : memref<?xi8>"},
      {R"(%r = "memref.alloc"() {operand_segment_sizes = dense<0>
          : vector<2xi32>} : () -> memref<4xi8>)",
       "%r = memref.alloc() : memref<4xi8>"},
  });
}

TEST(Upgrade, Loops) {
  expectSameOps({
      {R"("affine.for"(%i) ({ ^bb0(%k: index): "affine.yield"() : () -> () })
          {lower_bound = affine_map<() -> (0)>, step = 2 : index,
           upper_bound = affine_map<()[s] -> (s)>} : (index) -> ())",
       "affine.for %k = 0 to %i step 2 {}"},
      {"scf.parallel (%k) = (%i) to (%i) step (%i) { scf.yield }",
       "scf.parallel (%k) = (%i) to (%i) step (%i) { scf.reduce }"},
      {"%r = scf.parallel (%k) = (%i) to (%i) step (%i) init (%x) -> f32 {"
       "scf.reduce(%y) : f32 { ^b(%u: f32, %v: f32): scf.reduce.return %u : f32"
       "} scf.yield }",
       "%r = scf.parallel (%k) = (%i) to (%i) step (%i) init (%x) -> f32 {"
       "scf.reduce(%y : f32) { ^b(%u: f32, %v: f32): scf.reduce.return %u : f32"
       "} }"},
  });
}

TEST(Upgrade, TypedPointers) {
  expectSameOps({
      {"%r = llvm.mlir.null : !llvm.ptr<i8>",
       "%r = llvm.mlir.zero : !llvm.ptr"},
      {"%r = llvm.load %p : !llvm.ptr<ptr<f32>>",
       "%r = llvm.load %p : !llvm.ptr -> !llvm.ptr"},
      {"llvm.store %x, %p : !llvm.ptr<f32>",
       "llvm.store %x, %p : f32, !llvm.ptr"},
      {"%r = llvm.getelementptr %p[%n] : (!llvm.ptr<f32>, i64) -> "
       "!llvm.ptr<f32>",
       "%r = llvm.getelementptr %p[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32"},
  });
}

TEST(Upgrade, APutConvertsToTheWidthOfItsStream) {
  auto put = [](const std::string &type, const std::string &mark) {
    return readBack(inFunction(
        "%v = arith.constant " + mark + " 1 : " + type +
        "\nallo.stream_put(%s, [], %v) : !allo.stream<i8, 2> contains " +
        type));
  };
  EXPECT_THAT(put("i9", ""), HasSubstr("arith.trunci"));
  EXPECT_THAT(put("i4", ""), HasSubstr("arith.extsi"));
  EXPECT_THAT(put("i4", "{unsigned}"), HasSubstr("arith.extui"));
}

TEST(Upgrade, LeavesStringsCommentsAndNamesAlone) {
  llvm::StringRef text = R"mlir(
    // func @f() { %r = select !hcl.Fixed<8, 3> "
    memref.global "private" constant @select : memref<1xi8> = dense<1>
    func.func @call(%hcl.x: i8, %and: i8) attributes {
        select, func, hcl.tag = 1, "hcl.key" = "hcl.get_bit", type = i8,
        text = "\" func @f %r = and !hcl.Fixed",
        set = affine_set<(d) : (d >= 0, d <= 4)>} {
      return loc("hcl.print"("k.py":1:2))
    })mlir";
  auto upgraded = upgrade::upgradeText(text, "k.mlir");
  ASSERT_TRUE(static_cast<bool>(upgraded));
  EXPECT_EQ(upgraded->edited.text, text);
}

TEST(Upgrade, ErrorsPointIntoTheTextAsWritten) {
  EXPECT_THAT(readBack("func @f(%a: !hcl.Fixed<8, 3>, %b: oops) { return }"),
              StartsWith("k.mlir:1:34: "));
  EXPECT_THAT(readBack(inFunction("linalg.fill(%x,\n %m)\n : f32, "
                                  "memref<4xf32> %r = addi %a, %nope : i8")),
              StartsWith("k.mlir:4:37: use of undeclared"));
}

TEST(Upgrade, ErrorsNameTheDialectAsWritten) {
  EXPECT_EQ(readBack("func @f(%a: i8) { %r = hcl.fixed_to_int(%a) : i8 -> i8\n"
                     "return }"),
            "k.mlir:1:24: 'hcl.fixed_to_int' op operand #0 must be a "
            "fixed-point scalar, but got 'i8'");
}

} // namespace
