#include "sim/jit/Float8.h"

#include "sim/jit/Stages.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using llvm::APFloat;

namespace bittrue {
namespace {

bool holdsFloat8(Type type) { return getElementTypeOrSelf(type).isFloat(8); }

class Float8Lowering {
public:
  explicit Float8Lowering(ModuleOp module)
      : module(module), b(module.getLoc(), module.getContext()) {}

  void rewrite(Operation *op) {
    b.setLoc(op->getLoc());
    b.setInsertionPoint(op);
    op->replaceAllUsesWith(isa<VectorType>(op->getResult(0).getType())
                               ? laneByLane(op)
                               : compute(op, op->getOperands()));
    op->erase();
  }

private:
  SmallVector<Value> laneByLane(Operation *op) {
    SmallVector<Value> results;
    for (Type type : op->getResultTypes())
      results.push_back(arith::ConstantOp::create(b, b.getZeroAttr(type)));
    auto type = cast<VectorType>(results[0].getType());
    for (int64_t lane = 0; lane < type.getNumElements(); ++lane) {
      SmallVector<int64_t> at =
          delinearize(lane, computeStrides(type.getShape()));
      SmallVector<Value> operands;
      for (Value operand : op->getOperands())
        operands.push_back(vector::ExtractOp::create(b, operand, at));
      for (auto [part, whole] : llvm::zip(compute(op, operands), results))
        whole = vector::InsertOp::create(b, part, whole, at);
    }
    return results;
  }

  /// What the op makes of these scalars.
  SmallVector<Value> compute(Operation *op, SmallVector<Value> operands) {
    Type type = getElementTypeOrSelf(op->getResult(0));
    for (Value &operand : operands)
      if (holdsFloat8(operand.getType()))
        operand = widen(operand);
    if (isa<arith::ExtFOp>(op))
      return {resize(operands[0], type)};
    if (auto truncation = dyn_cast<arith::TruncFOp>(op))
      return {narrow(operands[0], type, truncation.getRoundingmode())};
    SmallVector<Type> types;
    for (Type each : op->getResultTypes())
      types.push_back(holdsFloat8(each) ? b.getF32Type()
                                        : getElementTypeOrSelf(each));
    SmallVector<Value> results =
        b.create(op->getLoc(), op->getName().getIdentifier(), operands, types,
                 op->getAttrs())
            ->getResults();
    // A subnormal is normal in f32.
    if (op->getName().getStringRef() == "math.isnormal")
      results[0] = arith::AndIOp::create(b, results[0],
                                         isAboveSubnormals(op, operands[0]));
    if (holdsFloat8(type))
      for (Value &result : results)
        result = narrow(result, type, std::nullopt);
    return results;
  }

  Value isAboveSubnormals(Operation *op, Value wide) {
    auto type = cast<FloatType>(getElementTypeOrSelf(op->getOperand(0)));
    float least = APFloat::getSmallestNormalized(type.getFloatSemantics())
                      .convertToFloat();
    return arith::CmpFOp::create(
        b, arith::CmpFPredicate::OGE, LLVM::FAbsOp::create(b, wide),
        arith::ConstantOp::create(b, b.getF32FloatAttr(least)));
  }

  Value resize(Value value, Type type) {
    unsigned from = value.getType().getIntOrFloatBitWidth();
    if (from == type.getIntOrFloatBitWidth())
      return value;
    if (from < type.getIntOrFloatBitWidth())
      return arith::ExtFOp::create(b, type, value);
    return arith::TruncFOp::create(b, type, value);
  }

  Value number(int value) { return arith::ConstantIntOp::create(b, value, 32); }
  Value formatOf(Type type) {
    return number(
        APFloat::SemanticsToEnum(cast<FloatType>(type).getFloatSemantics()));
  }

  Value widen(Value value) {
    Value bits = arith::ExtUIOp::create(
        b, b.getI32Type(), arith::BitcastOp::create(b, b.getI8Type(), value));
    return resize(call(widenFloat8Symbol, b.getF64Type(),
                       {bits, formatOf(value.getType())}),
                  b.getF32Type());
  }

  Value narrow(Value value, Type type,
               std::optional<arith::RoundingMode> mode) {
    Value bits = call(narrowToFloat8Symbol, b.getI8Type(),
                      {resize(value, b.getF64Type()), formatOf(type),
                       number(static_cast<int>(mode.value_or(
                           arith::RoundingMode::to_nearest_even)))});
    return arith::BitcastOp::create(b, type, bits);
  }

  Value call(StringRef name, Type result, ValueRange arguments) {
    LLVM::LLVMFuncOp &function = functions[name];
    if (!function) {
      OpBuilder atStart = OpBuilder::atBlockBegin(module.getBody());
      function = LLVM::LLVMFuncOp::create(
          atStart, module.getLoc(), name,
          LLVM::LLVMFunctionType::get(result,
                                      llvm::to_vector(arguments.getTypes())));
    }
    return LLVM::CallOp::create(b, function, arguments).getResult();
  }

  ModuleOp module;
  ImplicitLocOpBuilder b;
  llvm::StringMap<LLVM::LLVMFuncOp> functions;
};

const llvm::fltSemantics &float8Semantics(int32_t format) {
  return APFloat::EnumToSemantics(static_cast<APFloat::Semantics>(format));
}

} // namespace

void lowerFloat8(ModuleOp module) {
  auto computes = [](Operation *op) {
    return (isOfDialect(op, "arith") || isOfDialect(op, "math")) &&
           !isa<arith::ConstantOp, arith::SelectOp, arith::BitcastOp>(op) &&
           (llvm::any_of(op->getOperandTypes(), holdsFloat8) ||
            llvm::any_of(op->getResultTypes(), holdsFloat8));
  };
  Float8Lowering lowering(module);
  for (Operation *op : collectOps(module, computes))
    lowering.rewrite(op);
}

double widenFloat8(uint8_t bits, int32_t format) {
  return APFloat(float8Semantics(format), APInt(8, bits)).convertToDouble();
}

uint8_t narrowToFloat8(double value, int32_t format, int32_t mode) {
  using enum llvm::RoundingMode;
  constexpr llvm::RoundingMode modes[] = {NearestTiesToEven, TowardNegative,
                                          TowardPositive, TowardZero,
                                          NearestTiesToAway};
  APFloat number(value);
  bool isInexact = false;
  number.convert(float8Semantics(format), modes[mode], &isInexact);
  return number.bitcastToAPInt().getZExtValue();
}

} // namespace bittrue
