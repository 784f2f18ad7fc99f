#include "sim/csim/plugin/Arithmetic.h"

#include "llvm/IR/IntrinsicInst.h"

#include <cmath>

using namespace llvm;

namespace csim::plugin {
namespace {

Value *isLowest(Guards &guards, Value *number) {
  return guards.CreateICmpEQ(number,
                             guards.getInt(APInt::getSignedMinValue(
                                 number->getType()->getIntegerBitWidth())));
}

void checkDivision(Guards &guards, Instruction &division, Owner owner) {
  Value *divisor = division.getOperand(1);
  guards.stopIf(guards.CreateIsNull(divisor), {Fault::DivisionByZero});
  auto *known = dyn_cast<ConstantInt>(divisor);
  if (owner != Owner::User || (known && !known->isMinusOne()) ||
      !is_contained({Instruction::SDiv, Instruction::SRem},
                    division.getOpcode()))
    return;
  Value *byMinusOne = guards.CreateICmpEQ(
      divisor, Constant::getAllOnesValue(divisor->getType()));
  guards.stopIf(
      guards.CreateAnd(byMinusOne, isLowest(guards, division.getOperand(0))),
      {Fault::DivisionOverflow, {division.getOperand(0)}});
}

void checkShift(Guards &guards, Instruction &shift) {
  Value *amount = shift.getOperand(1);
  // Clang cuts a wider amount to the type that is shifted.
  if (isa<TruncInst>(amount) && amount->getName().starts_with("sh_prom"))
    amount = cast<TruncInst>(amount)->getOperand(0);
  Value *width = ConstantInt::get(amount->getType(),
                                  shift.getType()->getIntegerBitWidth());
  guards.doubtIf(guards.CreateICmpUGE(amount, width), shift,
                 {Fault::Shift, {amount}});
}

/// Whether optimisers rewrite a use of the result on the ground that it cannot
/// have wrapped, as in `a + b < a`, `a - b > 0` and `a * 6 / 3`. Elsewhere the
/// hardware is the adder or multiplier that wraps.
bool isFoldedByOptimisers(Instruction &op) {
  bool hasConstant = any_of(op.operand_values(), IsaPred<Constant>);
  return any_of(op.uses(), [&](Use &use) {
    auto *comparison = dyn_cast<ICmpInst>(use.getUser());
    bool isOrder = comparison && comparison->isSigned();
    if (!isOrder &&
        cast<Instruction>(use.getUser())->getOpcode() != Instruction::SDiv)
      return false;
    Value *other = use.getUser()->getOperand(1 - use.getOperandNo());
    auto *constant = dyn_cast<ConstantInt>(other);
    if (op.getOpcode() == Instruction::Mul)
      return isOrder ? hasConstant && constant
                     : is_contained(op.operand_values(), other) ||
                           (hasConstant && constant);
    return isOrder && (is_contained(op.operand_values(), other) ||
                       (constant && hasConstant) ||
                       (constant && constant->isZero() &&
                        op.getOpcode() == Instruction::Sub));
  });
}

void checkOverflow(Guards &guards, Instruction &op, Intrinsic::ID test,
                   StringRef symbol) {
  bool isFolded =
      op.getType()->getIntegerBitWidth() <= 64 && isFoldedByOptimisers(op);
  Value *left = op.getOperand(0), *right = op.getOperand(1);
  Value *overflows = guards.CreateExtractValue(
      guards.CreateBinaryIntrinsic(test, left, right), 1);
  Value *width = guards.getInt64(op.getType()->getIntegerBitWidth());
  Report report{isFolded ? Fault::FoldedOverflow : Fault::Overflow,
                {left, right, width},
                guards.text(symbol)};
  if (isFolded)
    guards.doubtIf(overflows, op, report);
  else
    guards.noteIf(overflows, report);
}

void checkConversion(Guards &guards, Instruction &conversion) {
  bool isSigned = isa<FPToSIInst>(conversion);
  Value *real = conversion.getOperand(0);
  if (real->getType()->getPrimitiveSizeInBits() < 64)
    real = guards.CreateFPExt(real, guards.getDoubleTy());
  auto number = [&](double value) {
    return ConstantFP::get(real->getType(), value);
  };
  double end =
      std::ldexp(1.0, conversion.getType()->getIntegerBitWidth() - isSigned);
  double lowest = isSigned ? -end : 0;
  // The fraction is dropped, and a wide type's `lowest - 1` is `lowest`.
  Value *isLow =
      guards.CreateAnd(guards.CreateFCmpOLE(real, number(lowest - 1)),
                       guards.CreateFCmpOLT(real, number(lowest)));
  Value *isBad =
      guards.CreateOr(isLow, guards.CreateFCmpUGE(real, number(end)));
  Value *bits = guards.CreateBitCast(
      guards.CreateFPCast(real, guards.getDoubleTy()), guards.getInt64Ty());
  guards.doubtIf(isBad, conversion,
                 {Fault::FloatToInteger, {bits, guards.getInt64(isSigned)}});
}

void checkCall(Guards &guards, CallInst &call) {
  Function *callee = call.getCalledFunction();
  if (!callee || call.arg_empty() ||
      call.getType() != call.getArgOperand(0)->getType())
    return;
  Value *argument = call.getArgOperand(0);
  if (is_contained({Intrinsic::ctlz, Intrinsic::cttz},
                   callee->getIntrinsicID()) &&
      cast<Constant>(call.getArgOperand(1))->isOneValue())
    return guards.doubtIf(guards.CreateIsNull(argument), call,
                          {Fault::CountOfZero});
  if (is_contained({"abs", "labs", "llabs", "_ZSt3absl", "_ZSt3absx"},
                   callee->getName()))
    guards.noteIf(isLowest(guards, argument),
                  {Fault::Overflow,
                   {guards.getInt64(0), argument,
                    guards.getInt64(call.getType()->getIntegerBitWidth())},
                   guards.text("-")});
}

/// Clang has already computed an undefined operation on constants.
void checkConstants(Guards &guards, Instruction &instruction) {
  if (!isa<BinaryOperator, CmpInst, StoreInst, ReturnInst, CallBase>(
          instruction))
    return;
  for (Use &operand : instruction.operands())
    if (isa<PoisonValue>(operand) && operand->getType()->isIntegerTy()) {
      auto *value = cast<Instruction>(
          guards.CreateFreeze(Constant::getNullValue(operand->getType())));
      operand = value;
      guards.doubtIf(guards.getTrue(), *value, {Fault::UndefinedConstant});
      guards.SetInsertPoint(&instruction);
    }
}

} // namespace

void letWrap(Instruction &op, Owner owner) {
  if (isa<BinaryOperator>(op) && isa<OverflowingBinaryOperator>(op) &&
      (owner != Owner::User || !op.getType()->isIntegerTy() ||
       op.getType()->getIntegerBitWidth() > 64 || !isFoldedByOptimisers(op)))
    op.setHasNoSignedWrap(false);
}

void checkArithmetic(Guards &guards, Instruction &instruction, Owner owner) {
  bool hasSign = isa<BinaryOperator>(instruction) &&
                 isa<OverflowingBinaryOperator>(instruction) &&
                 instruction.hasNoSignedWrap();
  if (hasSign)
    instruction.setHasNoSignedWrap(false);
  if (owner == Owner::User)
    checkConstants(guards, instruction);
  if (!instruction.getType()->isIntegerTy())
    return;
  if (instruction.isIntDivRem())
    return checkDivision(guards, instruction, owner);
  if (owner != Owner::User)
    return;
  if (instruction.isShift())
    checkShift(guards, instruction);
  else if (hasSign && instruction.getOpcode() == Instruction::Add)
    checkOverflow(guards, instruction, Intrinsic::sadd_with_overflow, "+");
  else if (hasSign && instruction.getOpcode() == Instruction::Sub)
    checkOverflow(guards, instruction, Intrinsic::ssub_with_overflow, "-");
  else if (hasSign)
    checkOverflow(guards, instruction, Intrinsic::smul_with_overflow, "*");
  else if (isa<FPToSIInst, FPToUIInst>(instruction))
    checkConversion(guards, instruction);
  else if (auto *call = dyn_cast<CallInst>(&instruction))
    checkCall(guards, *call);
}

} // namespace csim::plugin
