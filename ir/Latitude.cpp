#include "ir/Latitude.h"

#include "ir/Functions.h"
#include "ir/Signedness.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace bittrue {

static bool givesFloats(Operation *op) {
  return isa<FloatType>(getElementTypeOrSelf(op->getResult(0)));
}

/// Whether TOSA only bounds the error of the op's result.
static bool hasErrorBound(Operation *op) {
  using namespace tosa;
  if (auto rescale = dyn_cast<RescaleOp>(op))
    return rescale.getRoundingMode() == RoundingMode::INEXACT_ROUND;
  return isa<AvgPool2dOp, Conv2DOp, Conv3DOp, CosOp, DepthwiseConv2DOp, ErfOp,
             ExpOp, LogOp, MatMulOp, PowOp, ReciprocalOp, ReduceProductOp,
             ReduceSumOp, ResizeOp, RsqrtOp, SigmoidOp, SinOp, TanhOp,
             TransposeConv2DOp>(op) &&
         givesFloats(op);
}

static bool isLibraryMath(Operation *op) {
  using namespace math;
  // How a qcast rounds is left to whoever lowers it.
  return isa<linalg::SoftmaxOp, quant::QuantizeCastOp>(op) ||
         (isa<MathDialect>(op->getDialect()) && givesFloats(op) &&
          !isa<AbsFOp, CopySignOp, CeilOp, FloorOp, RoundOp, RoundEvenOp,
               TruncOp, SqrtOp, ClampFOp>(op));
}

static bool isLoose(Operation *op) {
  auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
  auto flags = fast ? fast.getFastMathFlagsAttr() : nullptr;
  return isa<math::FPowIOp>(op) || hasErrorBound(op) ||
         (flags && flags.getValue() != arith::FastMathFlags::none);
}

static bool picksEitherZero(Operation *op) {
  using namespace tosa;
  return isa<arith::MinNumFOp, arith::MaxNumFOp, ClampOp, MaximumOp,
             MaxPool2dOp, MinimumOp, NegateOp, ReduceMaxOp, ReduceMinOp>(op) &&
         givesFloats(op);
}

namespace {

/// The values and ops that the chosen ops may affect, through data or control.
/// It errs toward too many: a call is affected as a whole.
class Downstream {
public:
  Downstream(ModuleOp module, bool (*isSource)(Operation *)) {
    SymbolTable symbols(module);
    module.walk([&](Operation *op) {
      if (auto call = dyn_cast<func::CallOp>(op))
        users[symbols.lookup(call.getCallee())].push_back(op);
      for (Value operand : op->getOperands())
        users[rootBuffer(operand).getAsOpaquePointer()].push_back(op);
      if (isSource(op))
        add(op);
    });
    while (!pending.empty())
      spread(pending.pop_back_val());
  }

  bool has(Value value) const { return values.contains(rootBuffer(value)); }
  bool hasPrint() const {
    return llvm::any_of(ops, llvm::IsaPred<allo::PrintOp, allo::PrintMemRefOp>);
  }

private:
  void add(Operation *op) {
    if (ops.insert(op).second)
      pending.push_back(op);
  }
  void add(Value value) {
    value = rootBuffer(value);
    if (!values.insert(value).second)
      return;
    for (Operation *user : users.lookup(value.getAsOpaquePointer()))
      add(user);
  }

  void spread(Operation *op) {
    for (Value result : op->getResults())
      add(result);
    auto structured = dyn_cast<DestinationStyleOpInterface>(op);
    bool isLoad = accessedBuffer(op) && op->getNumResults() == 1;
    for (OpOperand &operand : op->getOpOperands())
      if (isa<MemRefType, allo::StreamType>(operand.get().getType()) &&
          !isLoad && !op->hasTrait<OpTrait::IsTerminator>() &&
          (!structured || structured.isDpsInit(&operand)))
        add(operand.get());
    for (Region &region : op->getRegions())
      for (Operation &inner : region.getOps())
        add(&inner);
    Operation *parent = op->getParentOp();
    if (op->hasTrait<OpTrait::IsTerminator>() && !isa<func::FuncOp>(parent))
      add(parent);
    for (Operation *call : users.lookup(op->getParentOfType<func::FuncOp>()))
      add(call);
  }

  /// Of each root value, and of each function.
  llvm::DenseMap<void *, SmallVector<Operation *>> users;
  llvm::DenseSet<Value> values;
  llvm::DenseSet<Operation *> ops;
  SmallVector<Operation *> pending;
};

} // namespace

std::vector<Latitude> findLatitude(const Kernel &kernel) {
  func::FuncOp top = topFunction(kernel);
  SmallVector<SmallVector<Value>> outputs;
  for (unsigned index = 0; index < top.getNumResults(); ++index)
    outputs.push_back(returnedValues(top, index));
  for (Value argument : top.getArguments())
    if (isa<MemRefType>(argument.getType()))
      outputs.push_back({argument});

  std::vector<Latitude> latitudes(outputs.size() + 1);
  for (auto [isSource, flag] :
       {std::pair(&isLibraryMath, &Latitude::math),
        std::pair(&isLoose, &Latitude::loose),
        std::pair(&picksEitherZero, &Latitude::zeroSign)}) {
    Downstream downstream(kernel.module->op(), isSource);
    for (auto [latitude, values] : llvm::zip(latitudes, outputs))
      latitude.*flag = llvm::any_of(
          values, [&](Value value) { return downstream.has(value); });
    latitudes.back().*flag = downstream.hasPrint();
  }
  return latitudes;
}

} // namespace bittrue
