#include "tests/ir/Reading.h"

#include <gmock/gmock.h>

using namespace bittrue;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

namespace {

void expectRoundTrip(const std::string &text, llvm::StringRef shown) {
  std::string printed = readBack(text);
  EXPECT_THAT(printed, AllOf(HasSubstr("module {"), HasSubstr(shown))) << text;
  EXPECT_EQ(readBack(printed), printed);
}

TEST(Dialect, ValueOpsPrintAndParseBack) {
  for (std::string op : {
           "allo.shr_fixed(%q, %a) : (!allo.Fixed<8, 3>, i8) -> !allo.Fixed<8, "
           "3>",
           "allo.cmp_fixed ule, %q, %q : !allo.Fixed<8, 3>",
           "allo.fixed_to_fixed(%q) : !allo.Fixed<8, 3> -> !allo.UFixed<4, -2>",
           "allo.set_bit(%a : i8, %i, %c : i1) -> i8",
           "allo.get_slice(%a : i8, %i, %i) {unsigned} -> i4",
           "allo.set_slice(%a : i8, %i, %i, %b : i8) -> i8",
           "allo.logical_or %c, %a : i1, i8 -> i1",
           "allo.and { allo.yield %c : i1 }, { allo.yield %c : i1 } : i1",
           "allo.struct_construct(%a, %x) : i8, f32 -> <i8, f32>",
           "allo.struct_get %z[1] : !allo.struct<i4, i4> -> i4",
           "allo.int_to_struct(%a) : i8 -> !allo.struct<i4, i4>",
           "allo.stream_get(%s, []) : !allo.stream<i8, 2> -> i8",
       })
    expectRoundTrip(inFunction("%r = " + op),
                    op.substr(0, op.find_first_of(" (")));
}

TEST(Dialect, ScheduleOpsPrintAndParseBack) {
  expectRoundTrip(R"(
    hcl.customization @fast(%m: memref<?x!hcl.Type>, %l: !hcl.LoopHandle) {
      hcl.pipeline(%l, 1)
      hcl.end
    }
    func.func @f(%m: memref<4xi8>) {
      %s = hcl.create_op_handle "s"
      %l = hcl.create_loop_handle %s, "i"
      %outer, %inner = hcl.split(%l, 2)
      hcl.reorder(%inner, %outer)
      hcl.unroll(%inner)
      hcl.bind(%outer, "BlockIdxX")
      %line = hcl.reuse_at(%m : memref<4xi8>, %l) -> memref<1xf32>
      hcl.partition(%line : memref<1xf32>, "CyclicPartition", 1, 2)
      hcl.host_xcel_to(%m : memref<4xi8>, FPGADevice)
      hcl.apply @fast(%m, %l) : (memref<4xi8>, !hcl.LoopHandle) -> ()
      return
    })",
                  "CyclicPartition, 1, 2)");
}

TEST(Dialect, GlobalStreamsPrintAndParseBack) {
  expectRoundTrip(
      "allo.stream_global @fifo : !allo.stream<i8, 2> [3]\n" +
          inFunction("allo.put_stream_global %a, @fifo[%i + 1] : i8 "
                     "%r = allo.get_stream_global @fifo[0] : i8"),
      "@fifo[%arg3 + 1] : i8");
}

struct Fault {
  std::string text;
  const char *message;
};

TEST(Dialect, RefusesTypesWithoutAMeaning) {
  for (auto [type, message] : std::initializer_list<Fault>{
           {"Fixed<0, 0>", "1 to 16384 bits"},
           {"UFixed<16385, 0>", "1 to 16384 bits"},
           {"Fixed<8, -2147483648>", "fractional bits"},
           {"struct<memref<2xi8>>", "holds numbers and structs"},
           {"struct<i16384, i1>", "at most 16384 bits"},
           {"stream<i8, 0>", "depth of at least 1"},
           {"stream<memref<?xi8>, 1>", "static shape"}})
    EXPECT_THAT(readBack("func.func private @f(!allo." + type + ")"),
                AllOf(StartsWith("k.mlir:1:"), HasSubstr(message)));
}

TEST(Dialect, RefusesOpsThatNoEngineCouldRun) {
  for (auto [op, message] : std::initializer_list<Fault>{
           {"allo.struct_get %z[2] : <i4, i4> -> i4", "reads field 2"},
           {"allo.struct_get %z[-1] : <i4, i4> -> i4", "reads field -1"},
           {"allo.struct_get %z[0] : <i4, i4> -> i8", "of type 'i4' as 'i8'"},
           {"allo.struct_construct(%a) : i8 -> <i8, i8>", "for each field"},
           {R"(arith.constant dense<"1"> : tensor<!allo.Fixed<8, 3>>)",
            "strings in place"},
           {"allo.int_to_struct(%a) : i8 -> <i4>", "integer of 4 bits"},
           {"allo.set_bit(%a : i8, %i, %c : i1) -> i9", "same type"},
           {"allo.or { allo.yield %a : i8 } : i1", "yield one i1"},
           {"allo.or { allo.yield } : i1", "yield one i1"},
           {"allo.stream_get(%s, []) : !allo.stream<i8, 2> -> f32", "moves"},
           {"allo.stream_get(%s, [1]) : !allo.stream<i8, 2> -> i8", "indices"},
           {"allo.get_stream_global @g[] : i8", "names no global stream"},
           {"allo.get_global_fixed @g : memref<2x!allo.Fixed<8, 3>>",
            "names no memref.global"},
           {"allo.reshape %m : memref<4xf32> to memref<f32> "
            "%v = memref.load %r[] : memref<f32>",
            "no value until the schedule is applied"}})
    EXPECT_THAT(readBack(inFunction("%r = " + op)),
                AllOf(StartsWith("k.mlir:2:"), HasSubstr(message)));
}

} // namespace
