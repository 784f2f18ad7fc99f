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

  c.builder.loopOver(*sizes, [&](ArrayRef<Reg> point) {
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
  });
}

/// exp(x - max) / sum, in the steps of MLIR's own decomposition.
void softmax(Compiler &c, linalg::SoftmaxOp op) {
  Builder &b = c.builder;
  ElementType type = typeOf(op.getInput());
  if (!type.isFloat() || type != typeOf(op.getOutput()))
    return c.unit.reject(op, "softmax is supported on floats of one type");
  Array input = c.array(op.getInput());
  Array output = destination(c, op.getOutputMutable());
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
