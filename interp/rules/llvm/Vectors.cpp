// The ops of `llvm` that take vectors apart, or put them together.
#include "interp/compile/Aggregates.h"
#include "interp/rules/Reduction.h"
#include "interp/rules/Rules.h"
#include "interp/rules/Vector.h"
#include "interp/rules/llvm/Llvm.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {
namespace {

bool rejectsPointers(Compiler &c, Operation *op) {
  if (llvm::none_of(op->getOperandTypes(), isAggregate))
    return false;
  c.unit.reject(op, "the interpreter does not run " + userOpName(op) +
                        " on a vector of pointers");
  return true;
}

/// A position past the end gives poison, and is not undefined.
struct Lane {
  Lane(Compiler &c, const Array &row, Value position) : b(c.builder) {
    Reg given = c.scalar(position);
    given = b.resize(given, std::max(given.width, 64U), false);
    int64_t size = *row.sizes[0].constant();
    isOutside = b.integer<AtMostU>(b.constant(given.width, size), given);
    index = b.resize(b.integer<MinU>(freeze(b, given), size - 1), 64, false);
    site = b.site("out-of-bounds", "names an element that the vector lacks");
  }
  Reg guard(Reg value) const { return b.poisonIf(value, isOutside, site); }

  Builder &b;
  Reg isOutside, index;
  uint32_t site;
};

/// If it is a constant within the vector.
std::optional<int64_t> fixedLane(Value position, Value vector) {
  APInt value;
  if (!matchPattern(position, m_ConstantInt(&value)) ||
      value.uge(cast<VectorType>(vector.getType()).getNumElements()))
    return std::nullopt;
  return value.getZExtValue();
}

void extractLane(Compiler &c, LLVM::ExtractElementOp op) {
  if (rejectsPointers(c, op))
    return;
  Array row = c.array(op.getVector());
  if (std::optional<int64_t> at = fixedLane(op.getPosition(), op.getVector()))
    return c.define(op, load(c.builder, row, Sum(*at)));
  Lane lane(c, row, op.getPosition());
  c.define(op, lane.guard(load(c.builder, row, Sum(lane.index))));
}

void insertLane(Compiler &c, LLVM::InsertElementOp op) {
  if (rejectsPointers(c, op))
    return;
  Builder &b = c.builder;
  Array row = c.take(op.getVectorMutable());
  c.defineOwned(op, row);
  if (std::optional<int64_t> at = fixedLane(op.getPosition(), op.getVector()))
    return store(b, row, Sum(*at), c.scalar(op.getValue()));
  Lane lane(c, row, op.getPosition());
  store(b, row, Sum(lane.index), c.scalar(op.getValue()));
  eachElement(b, row.sizes, [&](Point at) {
    store(b, row, asSums(at), lane.guard(elementAt(b, row, at)));
  });
}

void shuffleLanes(Compiler &c, LLVM::ShuffleVectorOp op) {
  if (rejectsPointers(c, op))
    return;
  Builder &b = c.builder;
  Array first = c.array(op.getV1()), second = c.array(op.getV2());
  int64_t size = *first.sizes[0].constant();
  Array row = c.defineVector(op);
  if (llvm::all_equal(op.getMask()) && op.getMask().front() == 0)
    return fill(b, row, load(b, first, Sum(0)));
  for (auto [at, from] : llvm::enumerate(op.getMask()))
    store(b, row, Sum(at),
          from < 0 ? b.poison(row.width, b.site("poison", "leaves it open"))
                   : load(b, from < size ? first : second, Sum(from % size)));
}

Array alternateLanes(Builder &b, const Array &row, int64_t first) {
  return slice(b, row, b.index(first), b.index(*row.sizes[0].constant() / 2),
               b.index(2));
}

/// With two operands, the first is where the reduction starts.
auto reducing(arith::AtomicRMWKind kind) {
  return [kind](Compiler &c, Operation *op) {
    Builder &b = c.builder;
    Reduction reduction = *reductionOf(b, kind, typeOf(op->getResult(0)));
    Array row = c.array(op->getOperands().back());
    Reg total = b.variable(row.width);
    b.assign(total, op->getNumOperands() == 2
                        ? c.scalar(op->getOperand(0))
                        : b.constant(row.width, reduction.identity));
    eachElement(b, row.sizes, [&](Point at) {
      b.assign(total, reduction.combine(total, elementAt(b, row, at)));
    });
    c.define(op->getResult(0), total);
  };
}

} // namespace

void addLlvmVectorRules(Rules &rules) {
  using namespace LLVM;
  using Kind = arith::AtomicRMWKind;
  rules.add<ExtractElementOp>(extractLane);
  rules.add<InsertElementOp>(insertLane);
  rules.add<ShuffleVectorOp>(shuffleLanes);
  rules.add<StepVectorOp>([](Compiler &c, StepVectorOp op) {
    defineElements(c, op, [&](Point at) {
      return c.builder.resize(at[0], widthOf(op), false);
    });
  });
  rules.add<vector_interleave2>([](Compiler &c, vector_interleave2 op) {
    if (rejectsPointers(c, op))
      return;
    Array row = c.defineVector(op);
    for (int64_t first : {0, 1})
      copy(c.builder, c.array(op->getOperand(first)),
           alternateLanes(c.builder, row, first));
  });
  rules.add<vector_deinterleave2>([](Compiler &c, vector_deinterleave2 op) {
    if (rejectsPointers(c, op))
      return;
    Regs parts;
    for (int64_t first : {0, 1})
      parts.push_back(
          clone(c.builder,
                alternateLanes(c.builder, c.array(op.getVec()), first))
              .buffer);
    c.defineParts(op, parts);
  });
  rules.add<vector_reduce_add>(reducing(Kind::addi));
  rules.add<vector_reduce_mul>(reducing(Kind::muli));
  rules.add<vector_reduce_and>(reducing(Kind::andi));
  rules.add<vector_reduce_or>(reducing(Kind::ori));
  rules.add<vector_reduce_xor>(reducing(Kind::xori));
  rules.add<vector_reduce_smax>(reducing(Kind::maxs));
  rules.add<vector_reduce_smin>(reducing(Kind::mins));
  rules.add<vector_reduce_umax>(reducing(Kind::maxu));
  rules.add<vector_reduce_umin>(reducing(Kind::minu));
  rules.add<vector_reduce_fadd>(reducing(Kind::addf));
  rules.add<vector_reduce_fmul>(reducing(Kind::mulf));
  rules.add<vector_reduce_fmax>(reducing(Kind::maxnumf));
  rules.add<vector_reduce_fmin>(reducing(Kind::minnumf));
  rules.add<vector_reduce_fmaximum>(reducing(Kind::maximumf));
  rules.add<vector_reduce_fminimum>(reducing(Kind::minimumf));
}

} // namespace bittrue::interp
