// Control flow, buffers, tensors and streams in emitted C++, against the
// interpreter.
#include "sim/csim/Inexpressible.h"
#include "tests/sim/csim/Agreement.h"

namespace bittrue::running {
namespace {

/// A kernel that leaves its answer in `%r`.
std::string onIndices(const std::string &body) {
  return R"(func.func @f(%x: i4, %y: i4) -> index {
    %a = arith.index_cast %x : i4 to index
    %b = arith.index_cast %y : i4 to index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    )" + body +
         "\nreturn %r : index\n}";
}

TEST(CsimPrograms, Affine) {
  expectAgreement(
      {onIndices("%r = affine.apply affine_map<(a)[b] -> ((a floordiv 3 + b "
                 "mod 4) * 16 - (a + b) ceildiv 5)>(%a)[%b]"),
       onIndices("%r = affine.min affine_map<(a, b) -> (a, b, 2)>(%a, %b)"),
       onIndices(
           R"(%r, %s = affine.for %i = max affine_map<()[a] -> (a, -3)>()[%a]
           to %b step 2 iter_args(%p = %c0, %q = %c1) -> (index, index) {
         %n = arith.addi %q, %i : index
         affine.yield %n, %p : index, index
       })"),
       onIndices(
           R"(%r = affine.if affine_set<(a, b) : (a - b >= 0, a mod 2 == 0)>(%a, %b)
           -> index { affine.yield %a : index } else { affine.yield %c3 : index })"),
       onIndices(
           R"(%s:2 = affine.parallel (%i, %j) = (0, 1) to (3, 6) step (1, 2)
           reduce ("addi", "muli") -> (i4, i4) { affine.yield %x, %y : i4, i4 }
         %t = arith.xori %s#0, %s#1 : i4
         %r = arith.index_cast %t : i4 to index)"),
       onIndices(
           R"(%p:3 = affine.delinearize_index %a into (2, 3) : index, index, index
         %r = affine.linearize_index [%p#2, %p#0, %p#1] by (10, 7) : index)")});
}

TEST(CsimPrograms, StructuredControlFlow) {
  expectAgreement(
      {onIndices(
           R"(%s = scf.for %i = %x to %y step %y iter_args(%p = %x) -> i4 : i4 {
         %n = arith.addi %p, %i : i4
         scf.yield %n : i4
       }
       %r = arith.index_cast %s : i4 to index)"),
       onIndices(R"(%one = arith.constant 1 : i4
         %r = scf.for unsigned %i = %x to %y step %one iter_args(%p = %c0) -> index : i4 {
         %n = arith.addi %p, %c1 : index
         scf.yield %n : index
       })"),
       onIndices(
           R"(%r, %s = scf.while (%p = %a, %q = %b) : (index, index) -> (index, index) {
         %go = arith.cmpi ne, %q, %c0 : index
         scf.condition(%go) %p, %q : index, index
       } do { ^bb0(%p: index, %q: index):
         %m = arith.remsi %p, %q : index
         scf.yield %q, %m : index, index
       })"),
       onIndices(
           R"(%r = scf.parallel (%i, %j) = (%c0, %a) to (%c3, %b) step (%c1, %c3)
           init (%c1) -> index {
         %t = arith.muli %i, %j : index
         scf.reduce(%t : index) { ^bb0(%p: index, %q: index):
           %n = arith.addi %p, %q : index
           scf.reduce.return %n : index
         }
       })"),
       onIndices(R"(%r = scf.index_switch %a -> index
         case -2 { scf.yield %b : index }
         case 5 { scf.yield %c1 : index }
         default { scf.yield %c3 : index })")});
}

TEST(CsimPrograms, Branches) {
  expectAgreement({onIndices(R"(%m = memref.alloca() : memref<index>
         memref.store %c0, %m[] : memref<index>
         cf.br ^head(%a, %b : index, index)
       ^body:
         %n = arith.addi %p, %c3 : index
         memref.store %n, %m[] : memref<index>
         cf.br ^head(%q, %n : index, index)
       ^head(%p: index, %q: index):
         %go = arith.cmpi slt, %p, %c3 : index
         cf.cond_br %go, ^body, ^end
       ^end:
         %r = memref.load %m[] : memref<index>)"),
                   onIndices(R"(%r = scf.execute_region -> index {
         cf.switch %x : i4, [default: ^other(%a : index), -1: ^other(%b : index), 2: ^two]
       ^two:
         scf.yield %c1 : index
       ^other(%v: index):
         scf.yield %v : index
       })")});
}

TEST(CsimPrograms, Views) {
  expectAgreement({R"(
func.func @f(%m: memref<4x6xi9>, %x: i1) -> (memref<2x2xi9>, memref<3x8xi9>) {
  %i = arith.index_castui %x : i1 to index
  %s = memref.subview %m[%i, 1] [2, 2] [2, 3]
      : memref<4x6xi9> to memref<2x2xi9, strided<[12, 3], offset: ?>>
  %t = memref.transpose %s (a, b) -> (b, a) : memref<2x2xi9, strided<[12, 3], offset: ?>>
      to memref<2x2xi9, strided<[3, 12], offset: ?>>
  %r = memref.alloc() : memref<2x2xi9>
  memref.copy %t, %r : memref<2x2xi9, strided<[3, 12], offset: ?>> to memref<2x2xi9>
  %c = memref.collapse_shape %m [[0, 1]] : memref<4x6xi9> into memref<24xi9>
  %e = memref.expand_shape %c [[0, 1]] output_shape [3, 8] : memref<24xi9> into memref<3x8xi9>
  return %r, %e : memref<2x2xi9>, memref<3x8xi9>
})",
                   R"(
func.func @f(%m: memref<8xi70>) -> memref<2x2xi70, strided<[1, 3], offset: 2>> {
  %v = memref.reinterpret_cast %m to offset: [2], sizes: [2, 2], strides: [1, 3]
      : memref<8xi70> to memref<2x2xi70, strided<[1, 3], offset: 2>>
  return %v : memref<2x2xi70, strided<[1, 3], offset: 2>>
})",
                   R"(
func.func @f(%m: memref<?x3xf32>) -> memref<?x3xf32> {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?x3xf32>
  %r = memref.alloc(%n) : memref<?x3xf32>
  linalg.add ins(%m, %m : memref<?x3xf32>, memref<?x3xf32>) outs(%r : memref<?x3xf32>)
  return %r : memref<?x3xf32>
})"});
}

TEST(CsimPrograms, BuffersThatOutliveTheirScope) {
  expectAgreement({R"(
func.func @pick(%c: i1, %m: memref<2x2xi8>, %v: i8) -> (memref<2x2xi8>, i8) {
  %r = scf.if %c -> memref<2x2xi8> {
    %a = memref.alloc() : memref<2x2xi8>
    linalg.fill ins(%v : i8) outs(%a : memref<2x2xi8>)
    scf.yield %a : memref<2x2xi8>
  } else {
    scf.yield %m : memref<2x2xi8>
  }
  return %r, %v : memref<2x2xi8>, i8
}
func.func @f(%c: i1, %m: memref<2x2xi8>, %v: i8, %w: i8) -> (memref<2x2xi8>, memref<2x2xi8>) {
  %p, %x = call @pick(%c, %m, %v) : (i1, memref<2x2xi8>, i8) -> (memref<2x2xi8>, i8)
  %q, %y = call @pick(%c, %p, %w) : (i1, memref<2x2xi8>, i8) -> (memref<2x2xi8>, i8)
  affine.store %x, %q[0, 1] : memref<2x2xi8>
  return %p, %q : memref<2x2xi8>, memref<2x2xi8>
})"});
}

TEST(CsimPrograms, GlobalsAreFreshForEachTrial) {
  std::string table;
  for (int cell = 0; cell < 300; ++cell)
    table +=
        (cell ? ", -" : "") + std::to_string(cell) + "00000000000000000000";
  std::vector<std::string> all;
  for (const std::string &values :
       {std::string("7"), "[" + table.substr(20) + "]"})
    all.push_back("memref.global @g : memref<300xi80> = dense<" + values + R"(>
func.func @f(%x: i8, %v: i80) -> i80 {
  %i = arith.index_castui %x : i8 to index
  %g = memref.get_global @g : memref<300xi80>
  %r = memref.atomic_rmw addi %v, %g[%i] : (i80, memref<300xi80>) -> i80
  return %r : i80
})");
  expectAgreement(all);
}

TEST(CsimPrograms, ALargeArrayFitsTheStack) {
  expectAgreement({R"(
func.func @f() -> i64 {
  %m = memref.alloc() : memref<3000000xi64>
  %v = arith.constant 5 : i64
  affine.store %v, %m[2999999] : memref<3000000xi64>
  %r = affine.load %m[2999999] : memref<3000000xi64>
  return %r : i64
})"});
}

TEST(CsimPrograms, Tensors) {
  expectAgreement({R"(
func.func @f(%a: tensor<2x3xi8>, %v: i8) -> (tensor<4x4xi8>, tensor<2x3xi8>, tensor<4x3xi8>) {
  %c1 = arith.constant 1 : index
  %b = tensor.insert %v into %a[%c1, %c1] : tensor<2x3xi8>
  %s = arith.addi %a, %b : tensor<2x3xi8>
  %p = tensor.pad %s low[1, 0] high[1, 1] { ^bb0(%i: index, %j: index):
    tensor.yield %v : i8
  } : tensor<2x3xi8> to tensor<4x4xi8>
  %k = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
  %c = tensor.concat dim(0) %k, %b : (tensor<2x3xi8>, tensor<2x3xi8>) -> tensor<4x3xi8>
  return %p, %a, %c : tensor<4x4xi8>, tensor<2x3xi8>, tensor<4x3xi8>
})",
                   R"(
func.func @f(%m: memref<3xi8>, %v: i8) -> tensor<3xi8> {
  %t = bufferization.to_tensor %m : memref<3xi8> to tensor<3xi8>
  %r = affine.for %i = 0 to 2 iter_args(%p = %t) -> tensor<3xi8> {
    %x = tensor.extract %t[%i] : tensor<3xi8>
    %y = arith.addi %x, %v : i8
    %n = tensor.insert %y into %p[%i] : tensor<3xi8>
    affine.yield %n : tensor<3xi8>
  }
  return %r : tensor<3xi8>
})",
                   R"(
func.func @f(%a: tensor<4xi8>) -> tensor<4xi8> {
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %a) -> tensor<4xi8> {
    %s = tensor.extract_slice %a[1] [2] [1] : tensor<4xi8> to tensor<2xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i] [2] [1] : tensor<2xi8> into tensor<4xi8>
    }
  }
  return %r : tensor<4xi8>
})"});
}

TEST(CsimPrograms, Linalg) {
  expectAgreement({R"(
func.func @f(%a: memref<6xi4>, %k: memref<3xi4>, %o: memref<4xi12>) {
  linalg.conv_1d ins(%a, %k : memref<6xi4>, memref<3xi4>) outs(%o : memref<4xi12>)
  linalg.generic {indexing_maps = [affine_map<(d) -> (d)>], iterator_types = ["parallel"]}
      outs(%k : memref<3xi4>) { ^bb0(%old: i4):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i4
    linalg.yield %n : i4
  }
  return
})",
                   R"(
func.func @f(%a: memref<3x2xf16>, %o: memref<3x2xf16>) {
  linalg.softmax dimension(0) ins(%a : memref<3x2xf16>) outs(%o : memref<3x2xf16>)
  return
})",
                   R"(
func.func @f(%a: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %e = tensor.empty() : tensor<2x3xf32>
  %r = linalg.softmax dimension(1) ins(%a : tensor<2x3xf32>) outs(%e : tensor<2x3xf32>)
      -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
})"});
}

std::string pingPong(const std::string &answers) {
  return R"(
!s = !allo.stream<i8, 1>
func.func @server(%in: !s, %out: !s) {
  affine.for %i = 0 to )" +
         answers + R"( {
    %v = allo.stream_get(%in, []) : !s -> i8
    %w = arith.muli %v, %v : i8
    allo.stream_put(%out, [], %w) : !s contains i8
  }
  return
}
func.func @client(%m: memref<4xi8>, %out: !s, %in: !s) {
  affine.for %i = 0 to 4 {
    %v = affine.load %m[%i] : memref<4xi8>
    allo.stream_put(%out, [], %v) : !s contains i8
    %w = allo.stream_get(%in, []) : !s -> i8
    affine.store %w, %m[%i] : memref<4xi8>
  }
  return
}
func.func @f(%m: memref<4xi8>) -> i8 attributes {dataflow} {
  %ask = allo.stream_construct() : !s
  %reply = allo.stream_construct() : !s
  call @server(%ask, %reply) : (!s, !s) -> ()
  call @client(%m, %ask, %reply) : (memref<4xi8>, !s, !s) -> ()
  %r = affine.load %m[3] : memref<4xi8>
  return %r : i8
})";
}

TEST(CsimPrograms, DataflowCallsRunConcurrently) {
  expectAgreement({pingPong("4"), R"(
allo.stream_global @s : !allo.stream<memref<2xi8>, 1> [2]
func.func @take(%o: memref<2xi8>) {
  %v = allo.get_stream_global @s[1] : memref<2xi8>
  memref.copy %v, %o : memref<2xi8> to memref<2xi8>
  return
}
func.func @give(%m: memref<2xi8>) {
  allo.put_stream_global %m, @s[1] : memref<2xi8>
  allo.put_stream_global %m, @s[0] : memref<2xi8>
  return
}
func.func @f(%m: memref<2xi8>, %o: memref<2xi8>) attributes {dataflow} {
  call @take(%o) : (memref<2xi8>) -> ()
  call @give(%m) : (memref<2xi8>) -> ()
  return
})"});
}

TEST(CsimPrograms, ADeadlockEndsTheTrial) {
  Kernel kernel = kernelOf(pingPong("3"));
  Outcome outcome = must(
      must(makeCsim(kernel, {}))->run({trialOf(kernel, {{1, 2, 3, 4}})}))[0];
  EXPECT_EQ(outcome.status, Outcome::Status::Failed);
  EXPECT_EQ(outcome.finding->rule, "deadlock");
}

TEST(CsimPrograms, PrintsAreRecorded) {
  Kernel kernel = kernelOf(R"(
func.func @f(%v: i8, %m: memref<2xi8>) {
  allo.print(%v, %v) {format = "\22%d\5C %d\0A", signedness = "us"} : i8, i8
  allo.print_memref(%m) : memref<2xi8>
  return
})");
  std::vector<Printed> printed =
      must(must(makeCsim(kernel, {}))->run({trialOf(kernel, {{-1}, {3, 4}})}))
          .at(0)
          .printed;
  ASSERT_EQ(printed.size(), 2U);
  EXPECT_EQ(printed[0].format, "\"%d\\ %d\n");
  EXPECT_THAT(numbersOf({.outputs = printed[0].values}),
              ElementsAre(Numbers{255}, Numbers{-1}));
  EXPECT_EQ(printed[1].format, std::nullopt);
  EXPECT_THAT(numbersOf({.outputs = printed[1].values}),
              ElementsAre(Numbers{3, 4}));
}

TEST(CsimPrograms, AnySymbolIsText) {
  std::vector<std::string> all;
  for (std::string name :
       {"main", "int", "errno", "exp", "abs", "csim", "ap_int", "INT64_MAX",
        "__LINE__", "9", "v", "a\\22); */ #error\\0A", "\\C3\\A9"})
    all.push_back("memref.global @\"" + name + "_\" : memref<i8> = dense<1>\n" +
                  "func.func @\"" + name + "\"(%v: i8) -> i8 {\n" +
                  "%g = memref.get_global @\"" + name + "_\" : memref<i8>\n" +
                  "%m = memref.alloc() {name = \"" + name + R"("} : memref<i8>
      memref.copy %g, %m : memref<i8> to memref<i8>
      %r = memref.load %m[] : memref<i8>
      return %r : i8
    })");
  expectAgreement(all);
}

TEST(CsimEmitter, KeepsNamesLinesAndHints) {
  std::string text = must(emitHls(kernelOf(R"(
func.func @top(%a: memref<4xi2>) -> memref<4xi2> attributes {itypes = "u", otypes = "s"} {
  %b = memref.alloc() {name = "B", unsigned} : memref<4xi2>
  affine.for %i = 0 to 4 {
    %v = affine.load %a[%i] {from = "A", unsigned} : memref<4xi2>
    affine.store %v, %b[%i] {to = "B"} : memref<4xi2>
  } {loop_name = "x"}
  return %b : memref<4xi2>
})")));
  EXPECT_THAT(text,
              HasSubstr(R"(void top(ap_uint<2> A[4], ap_int<2> B[4]) { // L2
  for (int64_t x = 0; x < 4; ++x) { // L4
    ap_uint<2> v = A[x]; // L5
    B[x] = v; // L6
  }
})"));
}

TEST(CsimEmitter, RefusesByNameAndPlace) {
  EXPECT_EQ(errorOf<Inexpressible>(emitHls(kernelOf(R"(
func.func @f(%a: i8) {
  %v = vector.broadcast %a : i8 to vector<2xi8>
  return
})"))),
            "k.mlir:3:8: C-sim does not run this kernel, since HLS C++ has no "
            "counterpart of MLIR's vectors");
  EXPECT_THAT(errorOf<Unsupported>(emitHls(kernelOf(R"(
func.func @f() {
  %v = arith.constant 1.0 : f80
  return
})"))),
              HasSubstr("k.mlir:3:8: C-sim does not support the type f80"));
}

TEST(CsimEmitter, ListsItsOps) {
  EXPECT_THAT(csimOps(),
              testing::IsSupersetOf(
                  {"allo.split", "arith.addi", "linalg.matmul", "tensor.pad"}));
  EXPECT_THAT(csimOps(), testing::Not(testing::Contains("allo.grid_map")));
}

} // namespace
} // namespace bittrue::running
