#include "ir/ast/Passes.h"
#include "ir/ast/IrBuilder.h"
#include "tests/ir/ast/Evaluate.h"

namespace bittrue::ast {
namespace {

using testing::HasSubstr;

TEST(AstPasses, NestElifIntoElse) {
  Writer w;
  Expr x = w.placeholder("x", {});
  Handle y = w.let("y", {}, 0);
  w.when(x < 0, [&] { w.assign(y, 1); })
      .orWhen(x == 0, [&] { w.assign(y, 2); })
      .otherwise([&] { w.assign(y, 3); });
  EXPECT_THAT(problemOf(buildIr(w.finish({y}), Manner::Plain)),
              HasSubstr("run the passes"));
  EXPECT_EQ(toString(valueOf(runPasses(w.finish({y})))),
            R"(function top(x: Int(32)) {
  let y: Int(32) = 0
  if x < 0 {
    y = 1
  }
  else {
    if x == 0 {
      y = 2
    }
    else {
      y = 3
    }
  }
  return y
}
)");
}

TEST(AstPasses, PromoteFunctionsWithWhatTheyCapture) {
  Writer w;
  Handle a = w.placeholder("A", Type::uint(8), {4});
  w.loop(0, 4, 2, [&](const Expr &i) {
    w.function("put", [&] {
      w.store(a, {i}, w.placeholder("v", {}));
      return std::vector<Handle>();
    });
    w.function("clear", [&] { return w.call("put", {0}); });
    w.call("clear", {});
  });
  EXPECT_EQ(toString(valueOf(runPasses(w.finish()))),
            R"(function put(v: Int(32), A: UInt(8)[4], i0: Index) {
  A[i0] = v
}
function clear(A: UInt(8)[4], i0: Index) {
  put(0, A, i0)
}
function top(A: UInt(8)[4]) {
  for i0 in 0..4 step 2 {
    clear(A, i0)
  }
}
)");
}

TEST(AstPasses, SeparateDevicesWithHintsOnBothSides) {
  Writer w;
  Handle a = w.placeholder("A", Type::sint(8), {4}), c;
  w.accelerate([&] {
    Handle b = w.compute("B", {}, {4}, [&](auto i) { return a(i[0]) * 3; });
    c = w.compute("C", Type::uint(4), {4}, [&](auto i) { return b(i[0]); });
  });
  Handle first = w.let("first", Type::sint(16), c(0));
  std::string ir = valueOf(compileToIr(w.finish({first}), Manner::HeteroCL));
  EXPECT_THAT(ir, HasSubstr("@top_xcel0(%arg0: memref<4xi8>) -> memref<4xi4> "
                            R"(attributes {itypes = "s", otypes = "u"})"));
  EXPECT_THAT(ir, HasSubstr("@top(%arg0: memref<4xi8>) -> i16 "
                            R"(attributes {itypes = "s", otypes = "s"})"));
  EXPECT_THAT(ir, HasSubstr("func.call @top_xcel0(%arg0)"));
}

TEST(AstPasses, RefuseAnAssignmentAcrossTheCut) {
  Writer w;
  Handle y = w.let("y", {}, 0);
  w.accelerate([&] { w.assign(y, 1); });
  EXPECT_THAT(problemOf(runPasses(w.finish({y}))),
              HasSubstr("host's variable 'y'"));
}

} // namespace
} // namespace bittrue::ast
