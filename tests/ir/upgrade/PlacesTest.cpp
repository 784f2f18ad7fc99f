#include "ir/Module.h"

#include "mlir/IR/BuiltinOps.h"

#include <gtest/gtest.h>

using namespace bittrue;

namespace {

/// The ops of the first function, and the places of its arguments.
std::vector<std::string> describe(const Module &module) {
  std::vector<std::string> lines;
  mlir::Block &body = module.op().getBody()->front().getRegion(0).front();
  for (mlir::BlockArgument argument : body.getArguments())
    lines.push_back(toString(locate(argument.getLoc())));
  for (mlir::Operation &op : body) {
    lines.push_back(userOpName(&op) + " " + toString(locate(&op)));
    if (std::optional<Location> source = sourceLocation(&op))
      lines.back() += " from " + toString(*source);
  }
  return lines;
}

void expectPlaces(llvm::StringRef text,
                  const std::vector<std::string> &expected) {
  auto module = llvm::cantFail(Module::parse(text, "k"));
  EXPECT_EQ(describe(*module), expected);
  EXPECT_EQ(describe(*llvm::cantFail(Module::deserialize(module->serialize()))),
            expected);
}

TEST(Places, AreInTheTextAsWritten) {
  expectPlaces("func @f(%q: !hcl.Fixed<8, 3>, %a: i8) {\n"
               "  %b = addi %a, %a : i8  %c = hcl.bit_reverse(%b : i8) return\n"
               "}",
               {"k:1:9", "k:1:31", "arith.addi k:2:8", "hcl.bit_reverse k:2:31",
                "func.return k:2:56"});
}

TEST(Places, KeepAnnotationsBesideThem) {
  expectPlaces(R"(func @f(%a: i8 loc("a.py":1:2)) {
  %b = hcl.bit_reverse(%a : i8) loc(#later)
  %c = arith.addi %a, %b : i8 loc("name"("k":9:9))
  return loc(unknown)
}
#later = loc("a.py":3:4))",
               {"k:1:9", "hcl.bit_reverse k:2:8 from a.py:3:4",
                "arith.addi k:3:8 from k:9:9", "func.return k:4:3"});
}

} // namespace
