// `linalg`. Every structured op, named or generic, is its indexing maps and the
// body that the parser gave it.
#include "interp/rules/Rules.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {
namespace {

/// The array that the op writes for an `outs` operand.
Array destination(Compiler &c, OpOperand &init) {
  if (!isa<TensorType>(init.get().getType()))
    return c.array(init.get());
  Array result = c.take(init);
  c.defineOwned(
      cast<DestinationStyleOpInterface>(init.getOwner()).getTiedOpResult(&init),
      result);
  return result;
}

/// Each loop runs over the first axis that is indexed by its counter alone.
std::optional<Regs> loopSizes(Compiler &c, linalg::LinalgOp op) {
  SmallVector<std::optional<Reg>> found(op.getNumLoops());
  for (OpOperand &operand : op->getOpOperands())
    for (auto [axis, expr] :
         llvm::enumerate(op.getMatchingIndexingMap(&operand).getResults())) {
      auto counter = dyn_cast<AffineDimExpr>(expr);
      if (!counter)
        continue;
      Reg size = c.array(operand.get()).sizes[axis];
      std::optional<Reg> &known = found[counter.getPosition()];
      if (known)
        requireEqual(c.builder, *known, size,
                     "has operands whose sizes differ");
      else
        known = size;
    }
  if (!llvm::all_of(found, [](auto &size) { return size.has_value(); }))
    return std::nullopt;
  return llvm::map_to_vector<4>(found, [](auto &size) { return *size; });
}

/// Whether the map gives each point of the parallel loops cells of its own.
bool separates(AffineMap map, ArrayRef<unsigned> parallel) {
  return llvm::all_of(parallel, [&](unsigned loop) {
    return llvm::is_contained(map.getResults(),
                              getAffineDimExpr(loop, map.getContext()));
  });
}

/// The input whose cells the op only moves, or null.
OpOperand *movedInput(linalg::LinalgOp op) {
  Operation &first = op.getBlock()->front();
  if (!isa<linalg::YieldOp>(first) || first.getNumOperands() != 1)
    return nullptr;
  auto argument = dyn_cast<BlockArgument>(first.getOperand(0));
  if (!argument || argument.getOwner() != op.getBlock())
    return nullptr;
  OpOperand *input = op.getOpOperandsMatchingBBargs()[argument.getArgNumber()];
  bool moves =
      op.isDpsInput(input) && isa<ShapedType>(input->get().getType()) &&
      op.getMatchingIndexingMap(input).isProjectedPermutation() &&
      op.getMatchingIndexingMap(op.getDpsInitOperand(0)).isPermutation();
  return moves ? input : nullptr;
}

/// The array with an axis for each loop, under a projected permutation.
Array byLoops(Builder &b, const Array &array, AffineMap map,
              const Regs &sizes) {
  Array view = array;
  view.sizes = sizes;
  view.strides.assign(sizes.size(), b.index(0));
  for (auto [axis, stride] : llvm::enumerate(array.strides))
    view.strides[map.getDimPosition(axis)] = stride;
  return view;
}

/// Runs `body` at every point, with the `parallel` loops outermost and watched.
void loopWatched(Builder &b, ArrayRef<Reg> sizes, ArrayRef<unsigned> parallel,
                 llvm::function_ref<void(ArrayRef<Reg>)> body) {
  Regs outerSizes, innerSizes;
  for (auto [loop, size] : llvm::enumerate(sizes))
    (llvm::is_contained(parallel, loop) ? outerSizes : innerSizes)
        .push_back(size);
  ParallelScope scope(b, /*isWatched=*/true);
  b.loopOver(outerSizes, [&](ArrayRef<Reg> outer) {
    scope.beginIteration(outer);
    b.loopOver(innerSizes, [&](ArrayRef<Reg> inner) {
      Regs point;
      for (size_t loop = 0; loop < sizes.size(); ++loop)
        point.push_back((llvm::is_contained(parallel, loop) ? outer : inner)
                            .consume_front());
      body(point);
    });
  });
}

void structured(Compiler &c, Operation *operation) {
  auto op = cast<linalg::LinalgOp>(operation);
  std::optional<Regs> sizes = loopSizes(c, op);
  if (!sizes)
    return c.unit.reject(op, "no operand gives the size of one of the loops");
  llvm::DenseMap<OpOperand *, Array> arrays;
  for (OpOperand &operand : op->getOpOperands())
    if (isa<ShapedType>(operand.get().getType()))
      arrays[&operand] = op.isDpsInit(&operand) ? destination(c, operand)
                                                : c.array(operand.get());
  SmallVector<unsigned> parallel;
  op.getParallelDims(parallel);
  bool mayRace = c.unit.sharing.mayRace(op);
  for (OpOperand &init : op.getDpsInitsMutable())
    if (!separates(op.getMatchingIndexingMap(&init), parallel))
      mayRace = arrays[&init].isWatched = true;

  auto body = [&](ArrayRef<Reg> point) {
    auto indices = [&](OpOperand *operand) {
      return c.apply(op.getMatchingIndexingMap(operand), point);
    };
    for (auto [argument, operand] : llvm::zip(op.getBlock()->getArguments(),
                                              op.getOpOperandsMatchingBBargs()))
      if (!arrays.contains(operand))
        c.alias(argument, operand->get());
      else if (!argument.use_empty())
        c.define(argument, load(c.builder, arrays[operand], indices(operand)));
    op.getBlock()->walk([&](linalg::IndexOp index) {
      if (index->getParentOp() == op)
        c.define(index, point[index.getDim()]);
    });
    Operation *yield = c.compileBlock(*op.getBlock());
    for (auto [init, value] :
         llvm::zip(op.getDpsInitsMutable(), yield->getOperands()))
      store(c.builder, arrays[&init], indices(&init), c.scalar(value));
  };
  // A copy, unlike a load, leaves unwritten cells as they are. An observer must
  // see the body all the same.
  OpOperand *moved =
      parallel.size() == sizes->size() ? movedInput(op) : nullptr;
  if (mayRace)
    loopWatched(c.builder, *sizes, parallel, body);
  else if (!moved || c.unit.observer)
    c.builder.loopOver(*sizes, body);
  auto view = [&](OpOperand *operand) {
    return byLoops(c.builder, arrays[operand],
                   op.getMatchingIndexingMap(operand), *sizes);
  };
  if (moved)
    copy(c.builder, view(moved), view(op.getDpsInitOperand(0)));
}

/// exp(x - max) / sum, in the steps of MLIR's own decomposition.
void softmax(Compiler &c, linalg::SoftmaxOp op) {
  Builder &b = c.builder;
  ElementType type = typeOf(op.getInput());
  if (!type.isFloat() || type != typeOf(op.getOutput()))
    return c.unit.reject(op, "softmax is supported on floats of one type");
  Array input = c.array(op.getInput());
  Array output = destination(c, op.getOutputMutable());
  requireSameSizes(b, input, output);
  Regs rows = input.sizes;
  Reg length = std::exchange(rows[op.getDimension()], b.index(1));

  b.loopOver(rows, [&](ArrayRef<Reg> row) {
    SmallVector<Sum, 4> at = asSums(row);
    auto along = [&](Builder::Body body) {
      b.loop(b.index(0), length, b.index(1), [&](Reg counter) {
        at[op.getDimension()] = counter;
        b.countOp();
        body();
      });
    };
    FloatFormat format = FloatFormat::of(type);
    Reg greatest = b.variable(type.width), sum = b.variable(type.width);
    b.assign(
        {greatest, sum},
        {b.constant(type.width, format.signBit() | (format.infinity() - 1)),
         b.constant(type.width, 0)});
    along([&] {
      b.assign(greatest, b.real<MaxNumF>(type, load(b, input, at), greatest));
    });
    along([&] {
      Reg power = exponential(b, type,
                              b.real<SubF>(type, load(b, input, at), greatest));
      store(b, output, at, power);
      b.assign(sum, b.real<AddF>(type, power, sum));
    });
    along([&] {
      store(b, output, at, b.real<DivF>(type, load(b, output, at), sum));
    });
  });
}

} // namespace

void addLinalgRules(Rules &rules) {
  rules.add<
#define GET_OP_LIST
#include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.cpp.inc"
      >(structured);
  rules.add<linalg::SoftmaxOp>(softmax);
  rules.addEmpty<linalg::YieldOp, linalg::IndexOp>();
}

} // namespace bittrue::interp
