#include "ir/analysis/InputUse.h"

#include "ir/Functions.h"
#include "ir/OpTable.h"
#include "ir/Signedness.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace bittrue {
namespace {

/// A loop bound or a dynamic size below this keeps a trial short.
constexpr int64_t smallCount = 8;

/// What would keep the uses of a value defined.
struct Wish {
  int64_t below = INT64_MAX;
  bool nonzero = false;
  /// Whether it says how large something is, so that `below` is a guess.
  bool isSizing = false;

  bool operator==(const Wish &) const = default;
};

/// Carries wishes from uses back to the values that they are computed from.
class UseTracer {
public:
  explicit UseTracer(ModuleOp module) : symbols(module) {
    module.walk([&](Operation *op) { visitUse(op); });
    while (!pending.empty()) {
      Value value = pending.pop_back_val();
      Wish wish = wishes.lookup(value);
      for (Value source : sourcesOf(value))
        add(source, wish);
    }
  }

  Wish of(Value value) const { return wishes.lookup(value); }

private:
  void add(Value value, Wish wish) {
    value = rootBuffer(value);
    Wish &known = wishes[value];
    Wish both = {std::min(known.below, wish.below),
                 known.nonzero || wish.nonzero,
                 known.isSizing || wish.isSizing};
    if (std::exchange(known, both) != both)
      pending.push_back(value);
  }

  void addIndices(ValueRange operands) {
    while (!isa<BaseMemRefType, TensorType>(operands.front().getType()))
      operands = operands.drop_front();
    for (auto [size, index] :
         llvm::zip(cast<ShapedType>(operands.front().getType()).getShape(),
                   operands.drop_front()))
      add(index, {.below = size > 0 ? size : 2, .isSizing = size < 0});
  }

  void addBelow(ValueRange values, int64_t bound, bool isSizing = false) {
    for (Value value : values)
      add(value, {.below = bound, .isSizing = isSizing});
  }

  void addPosition(ArrayRef<OpFoldResult> position, Value vector) {
    for (auto [index, size] :
         llvm::zip(position, cast<VectorType>(vector.getType()).getShape()))
      if (auto value = dyn_cast<Value>(index))
        add(value, {.below = size});
  }

  /// What a scalar argument is compared with may end a loop, or its work.
  void addCompared(Value condition) {
    if (auto compare = condition.getDefiningOp<arith::CmpIOp>())
      for (Value operand : compare->getOperands()) {
        while (isa_and_present<CastOpInterface>(operand.getDefiningOp()))
          operand = operand.getDefiningOp()->getOperand(0);
        if (isa<BlockArgument>(operand) &&
            isa<func::FuncOp>(operand.getParentBlock()->getParentOp()))
          add(operand, {.isSizing = true});
      }
  }

  void visitUse(Operation *op) {
    OperandRange operands = op->getOperands();
    if (hasFact(op, HasIndices))
      addIndices(operands);
    if (hasFact(op, HasDivisor))
      add(operands[1], {.nonzero = true});
    if (hasFact(op, HasPosition))
      if (auto type = elementTypeOf(operands[0].getType()))
        addBelow(operands.slice(1, 1 + hasFact(op, HasSecondPosition)),
                 type->width);
    if (hasFact(op, HasSizes))
      for (Value operand : operands)
        if (operand.getType().isIndex())
          add(operand, {.below = smallCount, .isSizing = true});

    llvm::TypeSwitch<Operation *>(op)
        .Case<affine::AffineLoadOp, affine::AffineStoreOp>([&](auto access) {
          for (int64_t size : access.getMemRefType().getShape())
            addBelow(access.getMapOperands(), size > 1 ? size : 2, size < 0);
        })
        .Case<scf::ForOp, affine::AffineForOp>([&](auto loop) {
          addBelow(op->getOperands().drop_back(loop.getInits().size()),
                   smallCount, true);
        })
        .Case([&](affine::AffineIfOp) {
          addBelow(op->getOperands(), INT64_MAX, true);
        })
        .Case([&](tosa::GatherOp gather) {
          auto type = dyn_cast<RankedTensorType>(gather.getValues().getType());
          add(gather.getIndices(), {.isSizing = type && type.isDynamicDim(1)});
        })
        .Case([&](vector::ExtractOp extract) {
          addPosition(extract.getMixedPosition(), extract.getSource());
        })
        .Case([&](vector::InsertOp insert) {
          addPosition(insert.getMixedPosition(), insert.getDest());
        })
        .Case<vector::GatherOp, vector::ScatterOp>([&](auto access) {
          for (int64_t size : access.getBaseType().getShape().take_back())
            addBelow(access.getIndices(), size > 0 ? size : 2, size < 0);
        })
        .Case<scf::ConditionOp, cf::CondBranchOp>(
            [&](auto branch) { addCompared(branch.getCondition()); })
        .Case([&](func::CallOp call) {
          callers[symbols.lookup(call.getCallee())].push_back(call);
        });
  }

  /// The values that `value` is a copy or a near relative of. An op that
  /// confines its result, such as a mask or a remainder, ends the trace.
  SmallVector<Value> sourcesOf(Value value) {
    SmallVector<Value> sources;
    if (isa<MemRefType>(value.getType()))
      for (Operation *user : value.getUsers())
        if (accessedBuffer(user) && user->getNumResults() == 0)
          sources.push_back(user->getOperand(0));

    if (auto argument = dyn_cast<BlockArgument>(value)) {
      Operation *owner = argument.getOwner()->getParentOp();
      if (isa<linalg::LinalgOp>(owner))
        sources.push_back(owner->getOperand(argument.getArgNumber()));
      else if (argument.getOwner()->isEntryBlock())
        for (Operation *call : callers.lookup(owner))
          sources.push_back(call->getOperand(argument.getArgNumber()));
      return sources;
    }
    Operation *op = value.getDefiningOp();
    if (Value buffer = accessedBuffer(op))
      sources.push_back(buffer);
    else if (isa<tensor::ExtractOp, vector::BroadcastOp, vector::ExtractOp,
                 vector::LoadOp, vector::MaskedLoadOp, vector::ShapeCastOp,
                 vector::TransferReadOp>(op))
      sources.push_back(op->getOperand(0));
    else if (isa<CastOpInterface, affine::AffineApplyOp, allo::FixedToFixedOp,
                 allo::IntToFixedOp>(op) ||
             (hasFact(op, Wraps) && roleOf(op) >= OpRole::Add &&
              roleOf(op) <= OpRole::Multiply))
      llvm::append_range(sources, op->getOperands());
    return sources;
  }

  SymbolTable symbols;
  llvm::DenseMap<Operation *, SmallVector<Operation *>> callers;
  llvm::DenseMap<Value, Wish> wishes;
  SmallVector<Value> pending;
};

} // namespace

void noteInputUse(func::FuncOp function, MutableArrayRef<Port> arguments) {
  UseTracer tracer(function->getParentOfType<ModuleOp>());
  for (auto [value, port] : llvm::zip(function.getArguments(), arguments)) {
    Wish wish = tracer.of(value);
    if (wish.below != INT64_MAX && port.type.kind == ElementType::Kind::Integer)
      port.likelyBelow = wish.below;
    port.likelyNonzero = wish.nonzero;
  }
}

std::vector<bool> sizingArguments(const Kernel &kernel) {
  UseTracer tracer(kernel.module->op());
  std::vector<bool> sizing;
  for (Value argument : topFunction(kernel).getArguments())
    sizing.push_back(tracer.of(argument).isSizing);
  return sizing;
}

} // namespace bittrue
