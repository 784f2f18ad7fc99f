#include "sim/jit/WideOps.h"

#include "sim/jit/Call.h"
#include "sim/jit/Host.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bittrue {

struct WideOp {
  uint32_t opcode;
  uint32_t operandBits, resultBits;
  /// Each an `APFloat::Semantics`, where the value is a float.
  uint32_t operandFormat, resultFormat;
  uint32_t rounding;
};

namespace {

/// Up to these widths LLVM's own code compiles quickly.
constexpr unsigned widestDivision = 128, widestMultiplication = 640,
                   widestInSharedBlock = 1024;
/// An integer of up to this width is exact as an f32.
constexpr unsigned exactInFloat = 24;

unsigned bitsOf(const Value *value) {
  return value->getType()->getScalarSizeInBits();
}

uint32_t formatOf(const Value *value) {
  Type *type = value->getType();
  return type->isFloatingPointTy()
             ? APFloat::SemanticsToEnum(type->getFltSemantics())
             : 0;
}

bool roundsByMode(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call &&
         call->getIntrinsicID() == Intrinsic::experimental_constrained_fptrunc;
}

/// The opcode of a WideOp that is an fma.
constexpr uint32_t fusedOpcode = Instruction::FMul;

bool isShortFma(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == Intrinsic::fma && bitsOf(call) == 16;
}

bool needsCall(const Instruction &instruction) {
  switch (instruction.getOpcode()) {
  case Instruction::Mul:
    return bitsOf(&instruction) > widestMultiplication;
  case Instruction::SDiv:
  case Instruction::UDiv:
  case Instruction::SRem:
  case Instruction::URem:
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return bitsOf(&instruction) > widestDivision;
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return bitsOf(instruction.getOperand(0)) >
           (instruction.getType()->getScalarType()->isBFloatTy()
                ? exactInFloat
                : widestDivision);
  default:
    return roundsByMode(instruction) || isShortFma(instruction);
  }
}

Constant *describe(Instruction &instruction) {
  Value *operand = instruction.getOperand(0);
  uint32_t opcode =
      isShortFma(instruction) ? fusedOpcode : instruction.getOpcode();
  RoundingMode rounding = RoundingMode::NearestTiesToEven;
  if (roundsByMode(instruction)) {
    opcode = Instruction::FPTrunc;
    auto mode = cast<ConstrainedFPIntrinsic>(instruction).getRoundingMode();
    if (mode && mode != RoundingMode::Dynamic)
      rounding = *mode;
  }
  WideOp op{opcode,
            bitsOf(operand),
            bitsOf(&instruction),
            formatOf(operand),
            formatOf(&instruction),
            static_cast<uint32_t>(rounding)};
  auto fields = std::bit_cast<std::array<uint32_t, 6>>(op);
  Constant *data =
      ConstantDataArray::get(instruction.getContext(), ArrayRef(fields));
  return new GlobalVariable(*instruction.getModule(), data->getType(),
                            /*isConstant=*/true, GlobalValue::PrivateLinkage,
                            data);
}

void replaceWithCall(Instruction &instruction) {
  IRBuilder<> builder(&instruction);
  BasicBlock &entry = instruction.getFunction()->getEntryBlock();
  auto wordsFor = [&](Value *value) {
    return builder.getIntNTy(frameWords(bitsOf(value)) * 64);
  };
  auto slotFor = [&](Value *value) {
    return IRBuilder<>(&entry, entry.begin()).CreateAlloca(wordsFor(value));
  };
  auto spill = [&](Value *value) {
    Value *bits =
        builder.CreateBitCast(value, builder.getIntNTy(bitsOf(value)));
    Value *slot = slotFor(value);
    builder.CreateStore(builder.CreateZExt(bits, wordsFor(value)), slot);
    return slot;
  };

  Value *result = slotFor(&instruction);
  Value *left = spill(instruction.getOperand(0));
  bool isFused = isShortFma(instruction);
  Value *right = isFused || instruction.isBinaryOp()
                     ? spill(instruction.getOperand(1))
                     : left;
  Value *addend = isFused ? spill(instruction.getOperand(2)) : left;
  Type *pointer = builder.getPtrTy();
  builder.CreateCall(instruction.getModule()->getOrInsertFunction(
                         wideOpSymbol, builder.getVoidTy(), pointer, pointer,
                         pointer, pointer, pointer),
                     {describe(instruction), result, left, right, addend});
  Value *bits =
      builder.CreateTrunc(builder.CreateLoad(wordsFor(&instruction), result),
                          builder.getIntNTy(bitsOf(&instruction)));
  instruction.replaceAllUsesWith(
      builder.CreateBitCast(bits, instruction.getType()));
  instruction.eraseFromParent();
}

/// The optimiser may have made one op on vectors of several.
void replaceWithCalls(Instruction &instruction) {
  auto *vector = dyn_cast<FixedVectorType>(instruction.getType());
  if (!vector)
    return replaceWithCall(instruction);
  IRBuilder<> builder(&instruction);
  Value *whole = PoisonValue::get(vector);
  for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
    Instruction *single = instruction.clone();
    single->mutateType(vector->getElementType());
    for (Use &operand : single->operands())
      if (operand->getType()->isVectorTy())
        operand = builder.CreateExtractElement(operand, lane);
    whole = builder.CreateInsertElement(whole, builder.Insert(single), lane);
    replaceWithCall(*single);
  }
  instruction.replaceAllUsesWith(whole);
  instruction.eraseFromParent();
}

const fltSemantics &semanticsOf(uint32_t format) {
  return APFloat::EnumToSemantics(static_cast<APFloat::Semantics>(format));
}

const APInt &asDivisor(const APInt &value) {
  if (value.isZero())
    host::die("division by zero");
  return value;
}

APInt compute(const WideOp &op, const APInt &left, const APInt &right,
              const APInt &addend) {
  auto rounding = static_cast<RoundingMode>(op.rounding);
  bool ignored = false;
  switch (op.opcode) {
  case Instruction::Mul:
    return left * right;
  case Instruction::SDiv:
    return left.sdiv(asDivisor(right));
  case Instruction::UDiv:
    return left.udiv(asDivisor(right));
  case Instruction::SRem:
    return left.srem(asDivisor(right));
  case Instruction::URem:
    return left.urem(asDivisor(right));
  case Instruction::FPToSI:
  case Instruction::FPToUI: {
    APSInt whole(op.resultBits, op.opcode == Instruction::FPToUI);
    APFloat(semanticsOf(op.operandFormat), left)
        .convertToInteger(whole, RoundingMode::TowardZero, &ignored);
    return whole;
  }
  case fusedOpcode: {
    const fltSemantics &format = semanticsOf(op.operandFormat);
    APFloat value(format, left);
    value.fusedMultiplyAdd(APFloat(format, right), APFloat(format, addend),
                           rounding);
    return value.bitcastToAPInt();
  }
  case Instruction::FPTrunc: {
    APFloat value(semanticsOf(op.operandFormat), left);
    value.convert(semanticsOf(op.resultFormat), rounding, &ignored);
    return value.bitcastToAPInt();
  }
  default: {
    APFloat value(semanticsOf(op.resultFormat));
    value.convertFromAPInt(left, op.opcode == Instruction::SIToFP, rounding);
    return value.bitcastToAPInt();
  }
  }
}

} // namespace

void callOutForWideOps(llvm::Module &code) {
  for (Function &function : code)
    for (Instruction &instruction :
         make_early_inc_range(instructions(function)))
      if (needsCall(instruction))
        replaceWithCalls(instruction);
}

bool separateHugeOps(llvm::Module &code) {
  auto isHuge = [](const Value *value) {
    return bitsOf(value) > widestInSharedBlock;
  };
  SmallVector<Instruction *> huge;
  for (Function &function : code)
    for (Instruction &instruction : instructions(function))
      if (!isa<PHINode>(instruction) &&
          (isHuge(&instruction) || any_of(instruction.operands(), isHuge)))
        huge.push_back(&instruction);
  for (Instruction *instruction : reverse(huge))
    instruction->getParent()->splitBasicBlock(instruction);
  return !huge.empty();
}

void computeWideOp(const WideOp *op, uint64_t *result, const uint64_t *left,
                   const uint64_t *right, const uint64_t *addend) {
  size_t words = frameWords(op->operandBits);
  auto operand = [&](const uint64_t *first) {
    return APInt(op->operandBits, ArrayRef(first, words));
  };
  APInt value = compute(*op, operand(left), operand(right), operand(addend));
  std::copy_n(value.getRawData(), value.getNumWords(), result);
}

} // namespace bittrue
