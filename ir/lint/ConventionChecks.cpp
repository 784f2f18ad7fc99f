// Fixed-point ops that the frontends lower for their JIT otherwise than their
// HLS C++ computes them. bittrue's engines all follow the C++, so no input
// shows these; `--against` the frontend's lowered IR does.
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"
#include "ir/lint/Checks.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace bittrue {

void checkConventions(Linter &linter, Operation *op) {
  if (!isa<allo::FloatToFixedOp, allo::FixedToIntOp, allo::IntToFixedOp,
           allo::ShRFixedOp>(op))
    return;
  Value input = op->getOperand(0);
  ElementType from = *elementTypeOf(input.getType());
  ElementType to = *elementTypeOf(op->getResult(0).getType());
  auto warn = [&](Finding::Kind kind, StringRef rule, StringRef what,
                  StringRef fix) {
    linter.found.push_back({{.kind = kind,
                             .severity = Finding::Severity::Warning,
                             .rule = rule.str(),
                             .message = userOpName(op) + " " + what.str(),
                             .location = locate(op),
                             .fix = fix.str()}});
  };

  if (isa<allo::FloatToFixedOp>(op)) {
    auto constant = input.getDefiningOp<arith::ConstantOp>();
    APFloat value = constant ? cast<FloatAttr>(constant.getValue()).getValue()
                             : APFloat(-0.5);
    if (!constant ||
        (value.isNegative() &&
         !scalbn(value, to.fraction, APFloat::rmTowardZero).isInteger()))
      warn(Finding::Kind::Mismatch, "float-to-fixed-rounding",
           "rounds down in HLS C++ and in bittrue, but toward zero in the "
           "frontends' JIT, so negative values differ by one step",
           "round the float to the type's step before the cast");
  } else if (isa<allo::FixedToIntOp>(op)) {
    if (from.isSigned && from.fraction > 0)
      warn(Finding::Kind::Mismatch, "fixed-to-int-rounding",
           "rounds toward zero in HLS C++ and in bittrue, but down in the "
           "frontends' JIT, so negative values differ by 1",
           "cast to a fixed-point type with no fraction first: both round that "
           "down");
  } else if (isa<allo::IntToFixedOp>(op)) {
    bool isUnsigned = linter.signedness.isTypedUnsigned(input);
    if (isUnsigned == to.isSigned && !isTopBitClear(input) &&
        static_cast<int>(from.width) + to.fraction < static_cast<int>(to.width))
      warn(Finding::Kind::Signedness, "int-to-fixed-extension",
           "extends by the sign of its operand in HLS C++ and in bittrue, but "
           "by "
           "that of its result in the frontends' JIT",
           "widen the integer before the cast");
  } else if (!from.isSigned) {
    warn(Finding::Kind::Signedness, "signed-fixed-shift",
         "shifts zeros into an unsigned value in HLS C++ and in bittrue, but "
         "copies of the top bit in the frontends' JIT",
         "cast to a type with one more integer bit before the shift");
  }
}

} // namespace bittrue
