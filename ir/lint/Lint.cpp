#include "ir/Functions.h"
#include "ir/lint/Checks.h"

#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

namespace bittrue {

Location Linter::locateWord(Operation *op, StringRef word) {
  Location location = locate(op);
  if (lines.empty())
    module.source().split(lines, '\n');
  if (location.line == 0 || location.line > lines.size())
    return location;
  StringRef line = lines[location.line - 1];
  line.consume_front("\xEF\xBB\xBF");
  for (size_t at = line.find(word); at != StringRef::npos;
       at = line.find(word, at + 1))
    if (at > 0 && StringRef("{, ").contains(line[at - 1])) {
      location.column = at + 1;
      break;
    }
  return location;
}

std::vector<Suspicion> lint(const Module &module) {
  Linter linter{module, Signedness(module.op())};
  auto uncalled = uncalledFunctions(module.op());
  llvm::DenseSet<Operation *> entries(uncalled.begin(), uncalled.end());
  for (func::FuncOp function : module.op().getOps<func::FuncOp>()) {
    checkHints(linter, function, !entries.contains(function));
    function.walk<WalkOrder::PreOrder>([&](Operation *op) {
      checkOpcode(linter, op);
      checkConventions(linter, op);
    });
  }
  return std::move(linter.found);
}

} // namespace bittrue
