// A walk looks at one iteration of each loop, and takes it for all of them. The
// mean of some walks, whose iterations are spread evenly, is close to the true
// count for triangular and tiled nests alike, at any size.
#include "interp/compile/Forecast.h"

#include "interp/compile/Foresight.h"
#include "interp/machine/Program.h"
#include "ir/Functions.h"
#include "support/Limits.h"

#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace bittrue::interp {
namespace {

constexpr int64_t smallSize = 4;
constexpr unsigned mostWalks = 32;
/// Calls and loops with no counter make a walk longer than the program, so it
/// is cut off.
constexpr uint64_t mostVisits = 1 << 20;

class Walker {
public:
  using Number = Foresight::Number;

  Walker(ModuleOp module, int64_t usualSize)
      : known(usualSize), symbols(module) {}

  double ofFunction(func::FuncOp function) {
    if (function.isExternal() || !open.insert(function).second)
      return 0;
    double steps = ofRegions(function);
    open.erase(function);
    return steps;
  }

  Foresight known;
  unsigned walk = 0;
  uint64_t visits = 0;

private:
  struct Counter {
    Value value;
    Number lower, upper, stride;
  };

  /// The iteration that this walk looks at. Each depth turns by an irrational
  /// share of its own, so that nested loops do not keep step.
  double sampleOf(double trips) const {
    constexpr std::array primes{2, 3, 5, 7, 11, 13, 17, 19};
    double turn = std::sqrt(primes[depth % primes.size()]);
    return std::floor(trips * std::fmod(0.5 + walk * turn, 1));
  }

  static Number advanced(Number first, Number stride, double times) {
    return first && stride && times < 0x1p63
               ? llvm::checkedMulAdd<int64_t>(times, *stride, *first)
               : std::nullopt;
  }

  SmallVector<Counter> countersOf(Operation *op) const {
    if (auto loop = dyn_cast<scf::ForOp>(op))
      return {{loop.getInductionVar(), known.number(loop.getLowerBound()),
               known.number(loop.getUpperBound()),
               known.number(loop.getStep())}};
    if (auto loop = dyn_cast<affine::AffineForOp>(op))
      return {{loop.getInductionVar(),
               known.extreme(loop.getLowerBoundMap(),
                             loop.getLowerBoundOperands(), true),
               known.extreme(loop.getUpperBoundMap(),
                             loop.getUpperBoundOperands(), false),
               loop.getStepAsInt()}};
    SmallVector<Counter> counters;
    if (auto loop = dyn_cast<affine::AffineParallelOp>(op))
      for (auto [axis, value, stride] :
           llvm::enumerate(loop.getIVs(), loop.getSteps()))
        counters.push_back({value,
                            known.extreme(loop.getLowerBoundMap(axis),
                                          loop.getLowerBoundsOperands(), true),
                            known.extreme(loop.getUpperBoundMap(axis),
                                          loop.getUpperBoundsOperands(), false),
                            stride});
    if (!isa<scf::ParallelOp, scf::ForallOp>(op))
      return counters;
    auto loop = cast<LoopLikeOpInterface>(op);
    auto numberOf = [&](OpFoldResult bound) {
      auto value = dyn_cast<Value>(bound);
      return value ? known.number(value) : getConstantIntValue(bound);
    };
    auto lower = *loop.getLoopLowerBounds(), upper = *loop.getLoopUpperBounds();
    auto strides = *loop.getLoopSteps();
    for (size_t axis = 0; axis < strides.size(); ++axis)
      counters.push_back({op->getRegion(0).getArgument(axis),
                          numberOf(lower[axis]), numberOf(upper[axis]),
                          numberOf(strides[axis])});
    return counters;
  }

  double ofCounted(LoopLikeOpInterface loop, ArrayRef<Counter> counters) {
    llvm::SaveAndRestore outer(depth);
    double points = 1;
    for (auto [value, lower, upper, stride] : counters) {
      bool isKnown = lower && upper && stride > 0;
      double trips =
          isKnown ? std::ceil((double(*upper) - double(*lower)) / *stride) : 1;
      points *= std::max(trips, 0.0);
      known.setNumber(value, isKnown ? advanced(lower, stride, sampleOf(trips))
                                     : Number());
      ++depth;
    }
    for (auto [init, carried] :
         llvm::zip(loop.getInits(), loop.getRegionIterArgs()))
      known.setShape(carried, known.shape(init));
    return points == 0 ? 0 : points * (1 + ofRegions(loop));
  }

  /// How far apart the two sides of a comparison are, if that gave `result`.
  Number gapOf(Value condition, bool result) const {
    auto test = condition.getDefiningOp<arith::CmpIOp>();
    Number given = known.number(condition);
    if (!test || !given || (given != 0) != result)
      return std::nullopt;
    Number lhs = known.number(test.getLhs()), rhs = known.number(test.getRhs());
    return lhs && rhs
               ? llvm::checkedSub(std::max(*lhs, *rhs), std::min(*lhs, *rhs))
               : std::nullopt;
  }

  /// A loop that goes on while `condition` is `goesOn`. If the gap in that
  /// closes evenly over three iterations, it is taken to keep doing so.
  double ofRepeated(ValueRange carried, Value condition, bool goesOn,
                    llvm::function_ref<double()> body) {
    llvm::SaveAndRestore outer(depth, depth + 1);
    size_t firstWritten = known.written.size();
    SmallVector<Number, 4> gaps;
    auto iterate = [&] {
      double steps = body() + 1;
      gaps.push_back(gapOf(condition, goesOn));
      return steps;
    };
    double steps = iterate();
    if (!gaps[0])
      return steps;

    llvm::MapVector<Value, Number> state;
    for (Value value : carried)
      state[value] = known.number(value);
    for (Value cell : llvm::drop_begin(known.written, firstWritten))
      state[cell] = known.number(cell);
    iterate();
    for (auto &[value, change] : state) {
      Number next = known.number(value);
      change = next && change ? llvm::checkedSub(*next, *change) : Number();
    }
    iterate();
    if (!gaps[1] || !gaps[2] || gaps[1] >= gaps[0] ||
        *gaps[0] - *gaps[1] != *gaps[1] - *gaps[2])
      return steps;
    double trips = std::ceil(double(*gaps[0]) / (*gaps[0] - *gaps[1]));
    for (auto [value, change] : state)
      known.setNumber(
          value, advanced(known.number(value), change, sampleOf(trips) - 3));
    return trips * iterate();
  }

  double ofWhile(scf::WhileOp loop) {
    scf::ConditionOp test = loop.getConditionOp();
    known.pass(loop.getInits(), loop.getBeforeArguments());
    return ofRepeated(loop.getBeforeArguments(), test.getCondition(), true,
                      [&] {
                        double steps = ofBlock(*loop.getBeforeBody());
                        known.pass(test.getArgs(), loop.getAfterArguments());
                        steps += ofBlock(*loop.getAfterBody());
                        known.pass(loop.getYieldOp().getOperands(),
                                   loop.getBeforeArguments());
                        return steps;
                      });
  }

  /// One pass over the blocks of `loop`, or of the region if that is null.
  /// `order` has each block after those that lead to it, but for back edges.
  double ofBranching(ArrayRef<Block *> order, const CFGLoopInfo &loops,
                     CFGLoop *loop) {
    double steps = 0;
    for (Block *block : order) {
      CFGLoop *inner = loops.getLoopFor(block);
      if (++visits > mostVisits)
        break;
      if (inner != loop) {
        if (inner && inner->getParentLoop() == loop &&
            inner->getHeader() == block)
          steps += ofCycle(order, loops, inner);
        continue;
      }
      steps += ofBlock(*block) + 1;
      if (auto branch = dyn_cast<BranchOpInterface>(block->getTerminator()))
        for (auto [index, next] : llvm::enumerate(block->getSuccessors()))
          known.pass(branch.getSuccessorOperands(index).getForwardedOperands(),
                     next->getArguments());
    }
    return steps;
  }

  double ofCycle(ArrayRef<Block *> order, const CFGLoopInfo &loops,
                 CFGLoop *loop) {
    auto body = [&] { return ofBranching(order, loops, loop); };
    Block *last = loop->getExitingBlock();
    auto test =
        last ? dyn_cast<cf::CondBranchOp>(last->getTerminator()) : nullptr;
    return test ? ofRepeated(loop->getHeader()->getArguments(),
                             test.getCondition(),
                             loop->contains(test.getTrueDest()), body)
                : body();
  }

  double ofStructured(linalg::LinalgOp op) {
    SmallVector<double> sizes(op.getNumLoops(), 1);
    for (auto [operand, map] :
         llvm::zip(op->getOperands(), op.getIndexingMapsArray()))
      for (auto [size, expr] :
           llvm::zip(known.shape(operand), map.getResults()))
        if (auto counter = dyn_cast<AffineDimExpr>(expr))
          sizes[counter.getPosition()] = size;
    return llvm::product_of(sizes, 1.0) * std::max(ofRegions(op), 1.0);
  }

  double ofCall(func::CallOp call) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (callee.isExternal() || open.contains(callee) ||
        open.size() > limits::nesting)
      return 0;
    known.pass(call.getOperands(), callee.getArguments());
    return ofFunction(callee);
  }

  double cellsOf(Value value) const {
    return llvm::product_of(known.shape(value), 1.0);
  }

  /// The steps of an op that has no loop of its own in the IR.
  double ofPlain(Operation *op) {
    using namespace tosa;
    if (isa<memref::CopyOp, tensor::InsertSliceOp, linalg::SoftmaxOp>(op))
      return cellsOf(op->getOperand(0));
    double steps = 1 + ofRegions(op);
    if (op->getNumResults() != 1)
      return steps;
    Value result = op->getResult(0);
    if (auto integer = dyn_cast<IntegerType>(result.getType());
        integer && op->getNumOperands())
      if (unsigned words = wordsOf(integer.getWidth()); words > 2)
        return steps + words * words / 4.0;
    if (isa<Conv2DOp, Conv3DOp, DepthwiseConv2DOp, TransposeConv2DOp, MatMulOp>(
            op) &&
        cellsOf(result) > 0)
      steps += cellsOf(op->getOperand(1)) / known.shape(result).back() / 8;
    bool fillsResult =
        op->hasTrait<OpTrait::Elementwise>() ||
        isa<tensor::ExtractSliceOp, tensor::PadOp, tensor::ConcatOp,
            tensor::GenerateOp, tensor::SplatOp>(op) ||
        (isa_and_present<TosaDialect>(op->getDialect()) &&
         !isa<ConstOp, IdentityOp, IfOp, WhileOp>(op));
    return fillsResult && isa<TensorType>(result.getType())
               ? steps * cellsOf(result)
               : steps;
  }

  double ofOp(Operation *op) {
    if (auto call = dyn_cast<func::CallOp>(op)) {
      double steps = ofCall(call);
      known.follow(op);
      auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
      if (callee.getBody().hasOneBlock())
        known.pass(callee.front().getTerminator()->getOperands(),
                   call.getResults());
      return steps;
    }
    known.follow(op);
    if (op->getNumRegions() == 0)
      return ofPlain(op);
    if (auto structured = dyn_cast<linalg::LinalgOp>(op))
      return ofStructured(structured);
    size_t firstWritten = known.written.size();
    SmallVector<Counter> counters = countersOf(op);
    double steps = isa<scf::WhileOp>(op) ? ofWhile(cast<scf::WhileOp>(op))
                   : counters.empty()
                       ? ofPlain(op)
                       : ofCounted(cast<LoopLikeOpInterface>(op), counters);
    // The regions may have run any number of times.
    for (Value cell : llvm::drop_begin(known.written, firstWritten))
      known.setNumber(cell, std::nullopt);
    return steps;
  }

  double ofBlock(Block &block) {
    double steps = 0;
    for (Operation &op : block.without_terminator())
      if (++visits <= mostVisits)
        steps += ofOp(&op);
    return steps;
  }

  double ofRegions(Operation *op) {
    double steps = 0;
    for (Region &region : op->getRegions()) {
      if (region.hasOneBlock()) {
        steps += ofBlock(region.front());
      } else if (!region.empty()) {
        llvm::ReversePostOrderTraversal<Block *> order(&region.front());
        steps +=
            ofBranching(llvm::to_vector(order),
                        CFGLoopInfo(dominance.getDomTree(&region)), nullptr);
      }
    }
    return steps;
  }

  SymbolTable symbols;
  DominanceInfo dominance;
  llvm::DenseSet<Operation *> open;
  unsigned depth = 0;
};

} // namespace

bool hasDynamicSizes(const Kernel &kernel) {
  return llvm::any_of(kernel.declared.arguments, [](const Port &port) {
    return llvm::is_contained(port.shape, dynamicSize);
  });
}

uint64_t forecastSteps(const Kernel &kernel, ArrayRef<Tensor> trial) {
  int64_t usualSize = trial.empty() ? smallSize : 1;
  for (auto [port, tensor] : llvm::zip(kernel.declared.arguments, trial))
    for (auto [stated, size] : llvm::zip(port.shape, tensor.shape()))
      if (stated == dynamicSize)
        usualSize = std::max(usualSize, size);
  Walker walker(kernel.module->op(), usualSize);
  func::FuncOp top = topFunction(kernel);
  for (auto [argument, tensor] : llvm::zip(top.getArguments(), trial))
    walker.known.setShape(argument, tensor.shape());

  // Most kernels take the same steps in every iteration, as a few walks show.
  SmallVector<double, mostWalks> walks;
  while (walks.size() < (llvm::all_equal(walks) ? 3 : mostWalks) &&
         walker.visits < mostVisits / 2) {
    walker.walk = walks.size();
    walks.push_back(walker.ofFunction(top));
  }
  double mean = llvm::sum_of(walks, 0.0) / walks.size();
  return mean < 0x1p64 ? static_cast<uint64_t>(mean) : UINT64_MAX;
}

} // namespace bittrue::interp
