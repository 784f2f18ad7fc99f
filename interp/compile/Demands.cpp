#include "interp/compile/Demands.h"

#include "interp/machine/Heap.h"
#include "ir/Functions.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"
#include "support/Limits.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace bittrue::interp {
namespace {

/// Counts the steps of calls and of loops with constant bounds, where no branch
/// leads to them.
class StepCounter {
public:
  explicit StepCounter(ModuleOp module) : symbols(module) {}

  uint64_t ofFunction(func::FuncOp function, unsigned depth) {
    if (function.isExternal() || depth > limits::nesting)
      return 0;
    // A call of a function that is being counted adds nothing.
    if (auto [known, isNew] = counted.try_emplace(function, 0); !isNew)
      return known->second;
    uint64_t steps = ofBlock(function.front(), depth + 1, /*isLoopBody=*/false);
    return counted[function] = steps;
  }

private:
  /// 0 if it is no loop, or its bounds are not constant.
  static uint64_t tripsOf(Operation *op) {
    std::optional<int64_t> first, end, step;
    if (auto loop = dyn_cast<affine::AffineForOp>(op);
        loop && loop.hasConstantBounds()) {
      first = loop.getConstantLowerBound();
      end = loop.getConstantUpperBound();
      step = loop.getStepAsInt();
    } else if (auto loop = dyn_cast<scf::ForOp>(op);
               loop && loop.getStep().getType().isIndex() &&
               !loop.getUnsignedCmp()) {
      first = getConstantIntValue(loop.getLowerBound());
      end = getConstantIntValue(loop.getUpperBound());
      step = getConstantIntValue(loop.getStep());
    }
    if (!first || !end || !step || *step <= 0 || *end <= *first)
      return 0;
    return (static_cast<uint64_t>(*end) - *first) / *step;
  }

  /// Only loops and calls charge for their ops.
  uint64_t ofBlock(Block &block, unsigned depth, bool isLoopBody) {
    uint64_t steps = 0;
    for (Operation &op : block.without_terminator()) {
      uint64_t own = isLoopBody && !op.hasTrait<allo::ScheduleOp>();
      if (auto call = dyn_cast<func::CallOp>(op))
        own = llvm::SaturatingAdd<uint64_t>(
            ofFunction(symbols.lookup<func::FuncOp>(call.getCallee()), depth),
            1);
      else if (uint64_t trips = tripsOf(&op))
        own = llvm::SaturatingMultiply(
            trips, ofBlock(op.getRegion(0).front(), depth + 1, true));
      steps = llvm::SaturatingAdd(steps, own);
    }
    return steps;
  }

  SymbolTable symbols;
  llvm::DenseMap<Operation *, uint64_t> counted;
};

/// Of a buffer or tensor with a static shape; else 0.
uint64_t heapBytesOf(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  std::optional<ElementType> element = elementTypeOf(type);
  return shaped && shaped.hasStaticShape() && element
             ? Buffer::bytesFor(shaped.getNumElements(), element->width)
             : 0;
}

llvm::Error pastMemoryLimit(Location location, StringRef what) {
  return unsupported(std::move(location),
                     llvm::formatv("the {0} up to here are past the limit of "
                                   "{1} MiB of buffers",
                                   what, limits::memoryBytes >> 20));
}

} // namespace

llvm::Expected<Demands> demandsOf(const Kernel &kernel) {
  ModuleOp module = kernel.module->op();
  func::FuncOp top = topFunction(kernel);
  Demands demands{.steps = StepCounter(module).ofFunction(top, 0)};
  for (BlockArgument argument : top.getArguments()) {
    demands.bytes += heapBytesOf(argument.getType());
    if (demands.bytes > limits::memoryBytes)
      return pastMemoryLimit(locate(argument.getLoc()), "arguments");
  }

  uint64_t constantBytes = 0;
  Operation *last = nullptr;
  module.walk([&](Operation *op) {
    if (auto global = dyn_cast<memref::GlobalOp>(op))
      constantBytes += heapBytesOf(global.getType());
    else if (op->hasTrait<OpTrait::ConstantLike>())
      constantBytes += heapBytesOf(op->getResult(0).getType());
    last = op;
    return constantBytes > limits::memoryBytes ? WalkResult::interrupt()
                                               : WalkResult::advance();
  });
  if (constantBytes > limits::memoryBytes)
    return pastMemoryLimit(locate(last), "constants");

  // Even one that is freed is kept, so that a later use of it is seen.
  for (Operation &op : top.front())
    if (isa<memref::AllocOp, memref::AllocaOp>(op))
      demands.bytes += heapBytesOf(op.getResult(0).getType());
  return demands;
}

} // namespace bittrue::interp
