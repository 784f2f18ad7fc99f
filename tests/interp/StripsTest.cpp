// Loops in strips give what they give one iteration at a time.
#include "check/inputs/Inputs.h"
#include "interp/Interpreter.h"
#include "interp/compile/Compile.h"
#include "tests/sim/jit/Running.h"

namespace bittrue::strips {
namespace {

using namespace running;

/// Says whether the kernel has strips.
bool expectSameInStrips(const Kernel &kernel, size_t count) {
  auto compile = [&](uint64_t steps) {
    return must(Interpreter::compile(
        kernel, {.useLanes = false, .stepsForStrips = steps}));
  };
  if (!interp::compileWithStrips(kernel, {}))
    return false;
  std::vector<Trial> trials =
      must(generateInputs(kernel.declared, {.seed = 1}))->next(count);
  for (auto [got, wanted] : llvm::zip_equal(compile(0).run(trials),
                                            compile(UINT64_MAX).run(trials))) {
    EXPECT_EQ(got.status, wanted.status);
    EXPECT_TRUE(got.outputs == wanted.outputs);
    EXPECT_EQ(got.finding.value_or(Finding()).message,
              wanted.finding.value_or(Finding()).message);
  }
  return true;
}

/// `body` runs for 45 values of %j, on buffers of `type`.
bool hasStrips(const std::string &body, const std::string &type = "i13") {
  SCOPED_TRACE(body + type);
  return expectSameInStrips(kernelOf("!t = " + type +
                                     "\n!m = memref<48x48x!t>\n" + R"(
        func.func @loop(%a: !m, %b: !m) {
          %unset = memref.alloc() : !m
          affine.for %j = 0 to 45 {)" +
                                     body + R"(}
          return
        }
        func.func @f(%a: !m, %b: !m, %twice: i1) {
          scf.if %twice { func.call @loop(%b, %b) : (!m, !m) -> () }
                   else { func.call @loop(%a, %b) : (!m, !m) -> () }
          return
        })"),
                            12);
}

TEST(Strips, RunRowsColumnsAndPrivateSums) {
  for (const char *type : {"i8", "i13", "i32", "i64", "i100", "i700"})
    EXPECT_TRUE(hasStrips(R"(
      %sum = memref.alloc() : memref<!t>
      %three = arith.constant 3 : !t
      affine.store %three, %sum[] : memref<!t>
      affine.for %k = 0 to 5 {
        %back = affine.apply affine_map<(d) -> (46 - d)>(%j)
        %x = affine.load %a[%back, %k] : !m
        %y = affine.load %a[%k, %j + 1] : !m
        %z = affine.load %a[%k, %k] : !m
        %p = arith.muli %x, %y : !t
        %s = affine.load %sum[] : memref<!t>
        %q = arith.xori %p, %z : !t
        %n = arith.addi %s, %q : !t
        affine.store %n, %sum[] : memref<!t>
      }
      %all = affine.load %sum[] : memref<!t>
      %isLess = arith.cmpi slt, %all, %three : !t
      scf.if %isLess { affine.store %all, %b[2, %j] : !m })",
                          type));
}

TEST(Strips, LeaveWhatIsUndefinedToOneLane) {
  const std::string store = "affine.store %x, %b[0, %j] : !m";
  for (const char *value :
       {"%x = affine.load %a[0, %j + 4] : !m\n",
        "%x = affine.load %unset[0, %j] : !m\n",
        "%y = affine.load %a[1, %j] : !m\n%x = arith.divsi %y, %y : !t\n",
        "%y = affine.load %a[1, %j] : !m\n%x = arith.shli %y, %y : !t\n"})
    EXPECT_TRUE(hasStrips(value + store));
}

TEST(Strips, AreNotForIterationsThatDependOnOneAnother) {
  for (const char *body :
       {"%x = affine.load %b[0, %j] : !m\naffine.store %x, %b[0, %j + 1] : !m",
        "%x = affine.load %a[0, %j] : !m\naffine.store %x, %b[0, 0] : !m",
        "%x = affine.load %b[%j, 3] : !m\naffine.store %x, %b[3, %j] : !m",
        "%x = affine.load %a[0, %j] : !m\n"
        "affine.store %x, %b[0, %j floordiv 2] : !m",
        "affine.for %k = 0 to 3 {\n%x = affine.load %a[%k, %j] : !m\n"
        "affine.store %x, %b[0, %j + %k] : !m }",
        "%x = arith.index_cast %j : index to !t\n"
        "affine.store %x, %b[0, %j] : !m"})
    EXPECT_FALSE(hasStrips(body));
}

} // namespace
} // namespace bittrue::strips
