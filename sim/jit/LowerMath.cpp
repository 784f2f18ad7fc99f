// Turns math ops into the calls of libm that the other engines make too.

#include "sim/jit/Host.h"
#include "sim/jit/Stages.h"
#include "sim/worker/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace bittrue {
namespace {

class MathLowering {
public:
  explicit MathLowering(ModuleOp module)
      : module(module), symbols(module),
        builder(module.getLoc(), module.getContext()) {}

  /// Leaves alone an op that MLIR's conversion gets exactly right.
  void rewrite(Operation *op) {
    Type type = op->getOperand(0).getType();
    builder.setLoc(op->getLoc());
    builder.setInsertionPoint(op);
    // MLIR's expansion branches on the operands, which may be poison.
    if (isa<math::IPowIOp>(op) && type.isSignlessInteger())
      for (OpOperand &operand : op->getOpOperands())
        operand.set(LLVM::FreezeOp::create(builder, operand.get()));
    if (!isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type))
      return;
    if (SmallVector<Value> results = replacement(op); !results.empty()) {
      op->replaceAllUsesWith(results);
      op->erase();
    }
  }

private:
  SmallVector<Value> replacement(Operation *op) {
    using Values = SmallVector<Value>;
    Value x = op->getOperand(0);
    return llvm::TypeSwitch<Operation *, Values>(op)
        .Case([&](math::PowFOp) {
          return Values{call("pow", op->getOperands())};
        })
        .Case([&](math::FPowIOp power) {
          return Values{raise(x, power.getRhs())};
        })
        .Case([&](math::SincosOp) {
          return Values{call("sin", x), call("cos", x)};
        })
        .Case([&](math::IsInfOp) { return Values{isClass(x, llvm::fcInf)}; })
        .Case([&](math::IsNormalOp) {
          return Values{isClass(x, llvm::fcNormal)};
        })
        .Case([&](math::ClampFOp clamp) {
          Value capped = arith::MinimumFOp::create(builder, x, clamp.getMax());
          return Values{
              arith::MaximumFOp::create(builder, capped, clamp.getMin())};
        })
        .Default([&](Operation *) {
          StringRef name = op->getName().stripDialect();
          return host::isInexactMath(name)
                     ? Values{call(name, op->getOperands())}
                     : Values{};
        });
  }

  Value isClass(Value x, llvm::FPClassTest test) {
    return LLVM::IsFPClass::create(builder, builder.getI1Type(), x, test);
  }

  /// `pow` in f64. The sign goes by the integer, since a large one is even as
  /// a float.
  Value raise(Value base, Value exponent) {
    Type type = base.getType(), wide = builder.getF64Type();
    if (type != wide)
      base = arith::ExtFOp::create(builder, wide, base);
    if (exponent.getType().isIndex())
      exponent =
          arith::IndexCastOp::create(builder, builder.getI64Type(), exponent);
    Value isOdd = exponent;
    if (!exponent.getType().isInteger(1))
      isOdd = arith::TruncIOp::create(builder, builder.getI1Type(), exponent);
    Value size = math::AbsFOp::create(builder, base);
    Value real = arith::SIToFPOp::create(builder, wide, exponent);
    Value even = call("pow", {size, real});
    Value odd = math::CopySignOp::create(builder, even, base);
    Value result = arith::SelectOp::create(builder, isOdd, odd, even);
    return wide == type ? result
                        : arith::TruncFOp::create(builder, type, result);
  }

  /// libm's `name`. f16 and bf16 go through f32.
  Value call(StringRef name, ValueRange arguments) {
    Type type = arguments.front().getType();
    Type wide = type.isF64() ? type : builder.getF32Type();
    SmallVector<Value> operands = arguments;
    if (wide != type)
      for (Value &operand : operands)
        operand = arith::ExtFOp::create(builder, wide, operand);
    Operation *function =
        declare(name.str() + (type.isF64() ? "" : "f"), wide, operands.size());
    Value result = LLVM::CallOp::create(
                       builder, cast<LLVM::LLVMFuncOp>(function), operands)
                       .getResult();
    return wide == type ? result
                        : arith::TruncFOp::create(builder, type, result);
  }

  Operation *declare(StringRef name, Type type, size_t arity) {
    Operation *known = symbols.lookup(name);
    if (isa_and_present<LLVM::LLVMFuncOp>(known))
      return known;
    OpBuilder atStart = OpBuilder::atBlockBegin(module.getBody());
    auto function = LLVM::LLVMFuncOp::create(
        atStart, module.getLoc(), name,
        LLVM::LLVMFunctionType::get(type, SmallVector<Type>(arity, type)));
    symbols.insert(function);
    return function;
  }

  ModuleOp module;
  SymbolTable symbols;
  ImplicitLocOpBuilder builder;
};

} // namespace

llvm::Error lowerMath(ModuleOp module) {
  if (!usesDialect(module, "math"))
    return llvm::Error::success();
  MathLowering lowering(module);
  for (Operation *op : collectOps(
           module, [](Operation *op) { return isOfDialect(op, "math"); }))
    lowering.rewrite(op);
  if (hasOp<math::IPowIOp, math::FPowIOp>(module))
    return runPasses(module, {"convert-math-to-funcs"});
  return llvm::Error::success();
}

} // namespace bittrue
