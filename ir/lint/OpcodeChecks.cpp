// Ops whose opcode and whose operands' declared signs disagree. The JIT goes by
// the first and HLS C++ by the second. These are warnings, since a cast between
// equal widths leaves no op; `check` makes an error of one that an input
// proves.
#include "ir/Hints.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"
#include "ir/lint/Checks.h"
#include "ir/lint/Mends.h"
#include "ir/lint/Opcodes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace bittrue {

bool isTopBitClear(Value value) {
  // Casts that keep a value's top bit clear, down to where it comes from.
  unsigned narrowest = elementTypeOf(value.getType())->width;
  while (
      isa_and_present<arith::ExtSIOp, arith::TruncIOp>(value.getDefiningOp())) {
    value = value.getDefiningOp()->getOperand(0);
    narrowest = std::min(narrowest, elementTypeOf(value.getType())->width);
  }
  Operation *op = value.getDefiningOp();
  if (auto constant = dyn_cast_if_present<arith::ConstantOp>(op))
    if (auto integer = dyn_cast<IntegerAttr>(constant.getValue()))
      return integer.getValue().getActiveBits() < narrowest;
  return isa_and_present<arith::ExtUIOp>(op) &&
         elementTypeOf(op->getOperand(0).getType())->width < narrowest;
}

namespace {

/// Where and why a value has the sign that C++ gives it.
Note explainSign(Linter &linter, Value value) {
  bool isUnsigned = linter.signedness.isTypedUnsigned(value);
  Operation *op = value.getDefiningOp();
  if (!isSignless(value.getType()) || value.getType().isInteger(1))
    return {llvm::formatv("the value has the type {0}",
                          toString(*elementTypeOf(value.getType()))),
            locate(value.getLoc())};
  if (op && isMarked(op))
    return {"the value is marked unsigned here",
            linter.locateWord(op, "unsigned")};
  if (op && !isa<func::CallOp>(op))
    return {"the value is made here, with no unsigned mark", locate(op)};
  return {isUnsigned ? "the value is hinted unsigned"
                     : "the value is not hinted unsigned",
          locate(value.getLoc())};
}

bool isUnsignedSource(const Signedness &signedness, Value source) {
  return isSignless(source.getType()) && !source.getType().isInteger(1) &&
         (signedness.isTypedUnsigned(source) ||
          signedness.declared(source).sign == Sign::Unsigned);
}

/// Whether the value is a cell of an unsigned buffer.
bool isUnsignedCell(const Signedness &signedness, Value value) {
  auto isUnsigned = [&](Value source) {
    return isUnsignedSource(signedness, source);
  };
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Operation *owner = argument.getOwner()->getParentOp();
    return isa<linalg::LinalgOp>(owner) &&
           isUnsigned(owner->getOperand(argument.getArgNumber()));
  }
  Value buffer = accessedBuffer(value.getDefiningOp());
  return buffer && isUnsigned(buffer);
}

/// Whether an unmarked value comes from something unsigned.
bool hasLostMark(const Signedness &signedness, Value value) {
  auto isUnsigned = [&](Value source) {
    return isUnsignedSource(signedness, source);
  };
  Operation *op = value.getDefiningOp();
  if (!op || accessedBuffer(op))
    return isUnsignedCell(signedness, value);
  if (isa<allo::GetIntSliceOp, arith::MinUIOp, arith::MaxUIOp, arith::DivUIOp,
          arith::RemUIOp, arith::ShRUIOp>(op))
    return true;
  return !isa<arith::ExtSIOp>(op) &&
         llvm::any_of(op->getOperands(), isUnsigned);
}

Finding describe(Linter &linter, Operation *op, const SignedOpcode &opcode,
                 Value operand) {
  Finding finding{.kind = Finding::Kind::Signedness,
                  .severity = Finding::Severity::Warning,
                  .location = locate(op),
                  .notes = {explainSign(linter, operand)}};
  bool isUnsigned = linter.signedness.isTypedUnsigned(operand);
  if (!opcode.isSigned) {
    finding.rule = "mixed-sign-equality";
    finding.message = opcode.spelling +
                      " compares the bits of a signed and an "
                      "unsigned value; HLS C++ compares the numbers";
    finding.fix =
        "extend both operands to a wider type first, or give them one sign";
    for (Value each : op->getOperands())
      offer(finding, flipSign(linter, each));
  } else if (!isUnsigned && hasLostMark(linter.signedness, operand)) {
    finding.rule = "lost-mark";
    finding.message =
        "the operand of " + opcode.spelling +
        " has lost its unsigned mark, so HLS C++ reads it as signed";
    finding.fix =
        operand.getDefiningOp()
            ? llvm::formatv("add `unsigned` to the {0} in line {1}",
                            userOpName(operand.getDefiningOp()),
                            locate(operand.getLoc()).line)
                  .str()
            : "when the linalg op becomes loops, mark its loads `unsigned`";
    offer(finding, flipSign(linter, operand));
    offer(finding, respell(linter, op, opcode.twin));
  } else {
    StringRef reading = *opcode.isSigned ? "signed" : "unsigned";
    bool isFixed = isa<allo::CmpFixedOp>(op);
    finding.rule = llvm::formatv("{0}-{1}{2}", reading, isFixed ? "fixed-" : "",
                                 opcode.family);
    finding.message =
        llvm::formatv("{0} treats {1} value as {2}", opcode.spelling,
                      isUnsigned ? "an unsigned" : "a signed", reading);
    finding.fix = "use " + opcode.twin;
    offer(finding, respell(linter, op, opcode.twin));
    offer(finding, flipSign(linter, operand));
    // An op that is unsigned in every way was given an operand that should be.
    if (!isUnsigned && isMarked(op) && finding.explanation)
      std::ranges::reverse(explanationOf(finding).mends);
    if (!isFixed && !operand.getType().isInteger(1))
      finding.fix +=
          isUnsigned ? ", or drop the mark if the value is meant to be signed"
                     : ", or mark the value if it is meant to be unsigned";
  }
  return finding;
}

} // namespace

void checkOpcode(Linter &linter, Operation *op) {
  std::optional<SignedOpcode> opcode = signedOpcode(op);
  if (!opcode)
    return;
  Type type = op->getOperand(0).getType();
  if (!isa<allo::CmpFixedOp>(op) &&
      (linter.signedness.isPlain() || !type.isSignlessInteger()))
    return;
  auto isUnsigned = [&](Value value) {
    return linter.signedness.isTypedUnsigned(value);
  };
  OperandRange operands = op->getOperands().take_front(opcode->operands);
  if (!opcode->isSigned) {
    if (isUnsigned(operands[0]) != isUnsigned(operands[1]) &&
        llvm::none_of(operands, isTopBitClear))
      linter.found.push_back(
          {.finding = describe(linter, op, *opcode, operands[0]), .op = op});
    return;
  }
  for (Value operand : operands)
    if (isUnsigned(operand) == *opcode->isSigned && !isTopBitClear(operand))
      return linter.found.push_back(
          {.finding = describe(linter, op, *opcode, operand), .op = op});
  // With the mark lost as well, all engines agree on the wrong number.
  if (*opcode->isSigned && llvm::any_of(operands, [&](Value operand) {
        return isUnsignedCell(linter.signedness, operand);
      }))
    linter.found.push_back(
        {{.kind = Finding::Kind::Signedness,
          .severity = Finding::Severity::Warning,
          .rule = ("signed-" + opcode->family).str(),
          .message =
              opcode->spelling +
              " treats a cell of an unsigned buffer as signed, in every engine",
          .location = locate(op),
          .fix = "unless the source casts it to a signed type, use " +
                 opcode->twin + " and mark the load"}});
}

} // namespace bittrue
