#include "ir/analysis/InputBounds.h"

#include "ir/Functions.h"
#include "ir/OpTable.h"
#include "ir/Types.h"
#include "ir/tosa/Values.h"

#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace bittrue {
namespace {

Bounds within(double magnitude) { return {-magnitude, magnitude}; }
double power(int64_t exponent) {
  return std::ldexp(1, std::clamp<int64_t>(exponent, 0, 128));
}

/// 0 for floats.
unsigned widthOf(Value value) {
  std::optional<ElementType> type = elementTypeOf(value.getType());
  return type && !type->isFloat() ? type->width : 0;
}

/// Carries bounds back from each op's result, and from its own conditions, to
/// its operands.
class Tracer {
public:
  explicit Tracer(ModuleOp module) : symbols(module) {}

  void trace(func::FuncOp function) {
    if (traced.insert(function).second && traced.size() < 256)
      function.walk<WalkOrder::PostOrder, ReverseIterator>(
          [&](Operation *op) { visit(op); });
  }
  Bounds of(Value value) const { return bounds.lookup(value); }

private:
  void confine(ValueRange values, Bounds wish) {
    for (Value value : values) {
      Bounds &known = bounds[value];
      known = {std::max(known.low, wish.low), std::min(known.high, wish.high)};
    }
  }

  /// The magnitude that an op's result may have, to fit its type and its uses.
  double roomOf(Operation *op) const {
    Value result = op->getResult(0);
    double room = std::max(-of(result).low, of(result).high);
    return widthOf(result) ? std::min(room, power(widthOf(result) - 1) - 1)
                           : room;
  }

  void zeroPoints(Operation *op) {
    for (Value zp : op->getOperands().take_back(2))
      if (widthOf(zp) != 8)
        confine(zp, {0, 0});
  }

  /// The first three operands are a value, a multiplier and a shift.
  void scaling(Operation *op, bool isScale32) {
    Value value = op->getOperand(0), multiplier = op->getOperand(1);
    int64_t bits = widthOf(multiplier) - 1, width = widthOf(value);
    // With this shift, any value of the type is defined.
    int64_t shift = isScale32 ? width + (width < 32) : width + bits - 31;
    shift = std::clamp<int64_t>(shift, 2, 62);
    confine(multiplier, {.low = 0});
    confine(op->getOperand(2),
            {static_cast<double>(shift),
             static_cast<double>(std::max(shift + 8, bits + width - 4))});

    if (auto shifts = integersOf(op->getOperand(2)); shifts && !shifts->empty())
      shift = *llvm::min_element(*shifts);
    double largest = power(bits);
    if (auto all = integersOf(multiplier); all && !all->empty())
      largest =
          static_cast<double>(std::max<int64_t>(*llvm::max_element(*all), 1));
    double room =
        widthOf(op->getResult(0)) >= 32 ? roomOf(op) : power(31) - 256;
    room = (room - 1) * power(shift) / largest;
    if (isScale32)
      room = std::min(room, power(shift - 1) - 1);
    // Narrow inputs are left whole where they can be, since they may be
    // unsigned or have a zero point.
    if (room < power(width - 1))
      confine(value, within(room));
  }

  void product(tosa::MulOp op) {
    bool isWide = widthOf(op.getInput1()) == 32;
    confine(op.getShift(), {0, isWide ? 31.0 : 0});
    auto shift = integersOf(op.getShift());
    int64_t amount = shift && !shift->empty() ? shift->front() : 1;
    // Without a shift the product wraps, which only its uses can mind.
    if (amount != 0 || of(op) != Bounds())
      confine(op->getOperands().take_front(2),
              within(std::sqrt(roomOf(op) * power(amount))));
  }

  void quantize(quant::QuantizeCastOp op) {
    if (std::optional<Quantization> type = quantizationOf(op.getType()))
      for (auto [scale, zero] : llvm::zip(type->scales, type->zeroPoints))
        confine(op.getInput(),
                {scale * static_cast<double>(type->lowest - zero),
                 scale * static_cast<double>(type->highest - zero)});
  }

  static double sizeOf(Value tensor, int64_t axis) {
    auto type = dyn_cast<RankedTensorType>(tensor.getType());
    bool isKnown =
        type && axis >= 0 && axis < type.getRank() && !type.isDynamicDim(axis);
    return isKnown ? static_cast<double>(type.getDimSize(axis)) : 8;
  }

  void visit(Operation *op) {
    using namespace tosa;
    ValueRange operands = op->getOperands();
    if (hasFact(op, HasPosition) && isTosaOrQuant(op))
      confine(operands[1], {0, widthOf(operands[0]) - 1.0});
    TypeSwitch<Operation *>(op)
        .Case<Conv2DOp, Conv3DOp, DepthwiseConv2DOp, TransposeConv2DOp>(
            [&](auto conv) {
              zeroPoints(op);
              confine(conv.getBias(), within(roomOf(op) / 2));
            })
        .Case<MatMulOp, AvgPool2dOp>([&](auto) { zeroPoints(op); })
        .Case([&](RescaleOp rescale) {
          zeroPoints(op);
          scaling(op, rescale.getScale32());
        })
        .Case([&](ApplyScaleOp) { scaling(op, widthOf(operands[0]) <= 32); })
        .Case<AddOp, SubOp>(
            [&](auto) { confine(operands, within(roomOf(op) / 2)); })
        .Case([&](MulOp mul) { product(mul); })
        .Case([&](ReduceSumOp sum) {
          confine(operands,
                  within(roomOf(op) / sizeOf(sum.getInput(), sum.getAxis())));
        })
        .Case<NegateOp, AbsOp, IntDivOp>([&](auto) {
          if (isa<NegateOp>(op))
            zeroPoints(op);
          if (widthOf(operands[0]) >= 32)
            confine(operands[0], within(roomOf(op)));
        })
        .Case([&](TableOp table) {
          if (widthOf(table.getTable()) == 16)
            confine(table.getTable(), within(power(14) - 1));
        })
        .Case<GatherOp, ScatterOp>([&](auto) {
          confine(operands[0], of(op->getResult(0)));
          confine(operands[1], {0, sizeOf(operands[0], 1) - 1});
        })
        .Case([&](PowOp) { confine(operands[0], {1.0 / 128, 128}); })
        .Case<CastOp, ConcatOp, IdentityOp, MaximumOp, MinimumOp, PadOp,
              ReduceMaxOp, ReduceMinOp, ReshapeOp, ReverseOp, SliceOp, TileOp,
              TransposeOp, quant::StorageCastOp>(
            [&](auto) { confine(operands, of(op->getResult(0))); })
        .Case([&](tosa::SelectOp select) {
          confine(operands.drop_front(), of(select));
        })
        .Case([&](quant::QuantizeCastOp cast) { quantize(cast); })
        .Case([&](IfOp branch) {
          for (Region &region : op->getRegions())
            pass(branch.getInputList(), region);
        })
        .Case([&](WhileOp loop) { pass(operands, loop.getBodyGraph()); })
        .Case([&](func::CallOp call) {
          auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
          trace(callee);
          pass(operands, callee.getBody());
        });
  }

  void pass(ValueRange values, Region &to) {
    for (auto [value, argument] : llvm::zip(values, to.getArguments()))
      confine(value, of(argument));
  }

  SymbolTable symbols;
  llvm::DenseSet<Operation *> traced;
  llvm::DenseMap<Value, Bounds> bounds;
};

} // namespace

std::vector<Bounds> likelyDefinedBounds(const Kernel &kernel) {
  std::vector<Bounds> bounds(kernel.declared.arguments.size());
  if (!usesTosaOrQuant(kernel.module->op()))
    return bounds;
  Tracer tracer(kernel.module->op());
  func::FuncOp top = topFunction(kernel);
  tracer.trace(top);
  for (auto [each, argument] : llvm::zip(bounds, top.getArguments()))
    each = tracer.of(argument);
  return bounds;
}

} // namespace bittrue
