#include "prove/Bounds.h"

#include "interp/compile/Compile.h"
#include "interp/compile/Compiler.h"
#include "ir/Functions.h"
#include "ir/analysis/State.h"
#include "prove/Ports.h"
#include "prove/run/Cells.h"
#include "prove/run/Run.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace bittrue::prove {
namespace {

/// Adds an instruction for each value, which only a symbolic run executes.
class ValueMarker final : public interp::Observer {
public:
  explicit ValueMarker(const Kernel &kernel) : top(topFunction(kernel)) {}

  void enter(interp::Compiler &c, mlir::Block &block) override {
    if (block.getParentOp() == top && block.isEntryBlock())
      for (mlir::Value argument : block.getArguments())
        mark(c, argument, mlir::isa<mlir::MemRefType>(argument.getType()));
  }
  void before(interp::Compiler &, mlir::Operation *) override {}
  void after(interp::Compiler &c, mlir::Operation *op) override {
    for (mlir::Value result : op->getResults())
      mark(c, result,
           mlir::isa<mlir::memref::AllocOp, mlir::memref::AllocaOp>(op));
  }

private:
  static void mark(interp::Compiler &c, mlir::Value value, bool isBuffer) {
    if (!isBuffer && !c.isNumber(value))
      return;
    c.builder.emit(
        {.run = markHandler,
         .a = isBuffer ? c.array(value).buffer.offset : c.scalar(value).offset,
         .width = interp::widthOf(value),
         .k = {std::bit_cast<int64_t>(value.getAsOpaquePointer())}});
  }

  mlir::Operation *top;
};

} // namespace

std::map<const void *, Extents> boundValues(const Kernel &kernel,
                                            llvm::ArrayRef<Argument> arguments,
                                            uint64_t steps) {
  ValueMarker marker(kernel);
  auto programs =
      llvm::expectedToOptional(interp::compile(kernel, false, &marker));
  if (!programs || keepsState(kernel) || programs->single.leastSteps > steps)
    return {};
  Terms terms;
  Budget budget(steps);
  Run run(terms, programs->single, budget, [](Id) { return true; });
  llvm::DenseMap<const void *, std::array<std::optional<Interval>, 2>> ranges;
  run.onMarked = [&](const void *id, const Value &value, unsigned width) {
    if (Values::flawsOf(value).blank == 1)
      return;
    auto [entry, isNew] = ranges.try_emplace(id);
    for (auto [isSigned, all] : llvm::enumerate(entry->second)) {
      auto exact = Terms::fitted(run.values.low(value, width), width, isSigned);
      if (exact && (isNew || all))
        all = exact->range.hull(all.value_or(exact->range));
      else
        all.reset();
    }
  };
  Results results = run.call(Inputs(run.values, arguments).arrays);
  std::map<const void *, Extents> extents;
  for (const auto &[id, both] : ranges)
    for (auto [extent, range] : llvm::zip(extents[id], both))
      if (range && !results.obstacle && !results.isDoomed)
        extent = {range->low.big(), range->high.big()};
  return extents;
}

} // namespace bittrue::prove
