#include "ir/Functions.h"
#include "ir/lint/Checks.h"
#include "ir/lint/TosaChecks.h"

#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

namespace bittrue {

/// The op that the text has after the start of `op`: the first within it, else
/// the next.
static Operation *following(Operation *op) {
  for (Region &region : op->getRegions())
    if (!region.empty() && !region.front().empty())
      return &region.front().front();
  return op->getNextNode();
}

StringRef Linter::line(unsigned number) {
  if (lines.empty())
    module.source().split(lines, '\n');
  return number - 1 < lines.size() ? lines[number - 1] : "";
}

Location Linter::locateWord(Operation *op, StringRef word) {
  Location start = locate(op);
  Operation *next = following(op);
  size_t end = std::max(start.line + 1, next ? locate(next).line : 0);
  for (unsigned number = start.line; number > 0 && number < end; ++number) {
    StringRef line = this->line(number).split("//").first;
    for (size_t at = line.find(word, number == start.line ? start.column : 0);
         at != StringRef::npos; at = line.find(word, at + 1))
      if (at == 0 || StringRef("{, \t").contains(line[at - 1]))
        return {start.file, number, static_cast<unsigned>(at + 1)};
  }
  return start;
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
      checkTosaTypes(linter, op);
    });
  }
  return std::move(linter.found);
}

} // namespace bittrue
