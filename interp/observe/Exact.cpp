#include "interp/observe/Exact.h"

#include "ir/OpTable.h"
#include "ir/dialect/AlloDialect.h"
#include "ir/lint/Opcodes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace bittrue::interp {
namespace {

bool hasUnsignedOpcode(Operation *op) {
  std::optional<SignedOpcode> opcode = signedOpcode(op);
  return opcode && opcode->isSigned == false;
}

bool isUnsignedBuffer(const Signedness &signedness, Value buffer) {
  Sign sign = signedness.declared(buffer).sign;
  return sign == Sign::Unknown ? signedness.isTypedUnsigned(buffer)
                               : sign == Sign::Unsigned;
}

/// The frontends lose marks, and plain MLIR has none.
bool isLikelyUnsigned(const Signedness &signedness, Value value) {
  if (isa<ShapedType>(value.getType()))
    return isUnsignedBuffer(signedness, value);
  if (signedness.isTypedUnsigned(value))
    return true;
  Operation *op = value.getDefiningOp();
  if (auto body =
          dyn_cast<linalg::LinalgOp>(value.getParentBlock()->getParentOp());
      body && !op)
    return isUnsignedBuffer(
        signedness,
        body.getMatchingOpOperand(cast<BlockArgument>(value))->get());
  if (Value buffer = op ? accessedBuffer(op) : nullptr;
      buffer && isUnsignedBuffer(signedness, buffer))
    return true;
  if (op && (isa<allo::GetIntSliceOp, arith::FPToUIOp>(op) ||
             (hasUnsignedOpcode(op) && !isa<arith::ExtUIOp>(op))))
    return true;
  return !value.use_empty() &&
         llvm::all_of(value.getUsers(), [&](Operation *user) {
           Value buffer = accessedBuffer(user);
           return buffer ? isUnsignedBuffer(signedness, buffer)
                         : hasUnsignedOpcode(user);
         });
}

const ElementType f64 = ElementType::floating(64);

class Exactly {
public:
  Exactly(Compiler &c, Operation *op)
      : c(c), b(c.builder), op(op), result(op->getResult(0)),
        type(typeAt(result)) {}

  Exact compute() {
    using namespace semantics;
    using namespace allo;
    unsigned width = type.width;
    if (hasRoom())
      return {.isResult = true};
    OpRole role = roleOf(op);
    bool wraps = hasFact(op, Wraps);
    if (role == OpRole::Add)
      return wraps ? Exact{both<Add>(width + 2)} : inDoubles<AddF>();
    if (role == OpRole::Subtract)
      return wraps ? Exact{both<Sub>(width + 2)} : inDoubles<SubF>();
    if (role == OpRole::Multiply && !isa<MulFixedOp>(op))
      return wraps ? Exact{product()} : inDoubles<MulF>();
    if (role == OpRole::Divide)
      return wraps ? quotient()
             : type.isFloat()
                 ? inDoubles<DivF>()
                 : onlyRounded(b.real<DivF>(f64, real(0), real(1)));
    if (role == OpRole::ShiftLeft)
      return {b.integer<Shl>(wide(0, 2 * width), amount(2 * width))};
    if (role == OpRole::ShiftRight) {
      Reg power = b.integer<Shl>(b.constant(width, 1), amount(width));
      return onlyRounded(b.real<DivF>(
          f64, real(0),
          b.convertReal(power, ElementType::integer(width, false), f64)));
    }
    if (role == OpRole::Cast && wraps && !isa<IntToFixedOp>(op))
      return operandType(0).width <= width
                 ? Exact()
                 : Exact{wide(0,
                              operandType(0).width + !operandType(0).isSigned)};
    return TypeSwitch<Operation *, Exact>(op)
        .Case([&](math::IPowIOp) -> Exact { return {power()}; })
        .Case([&](math::AbsIOp abs) -> Exact {
          Reg value = b.resize(c.scalar(abs.getOperand()), width + 1, true);
          return {b.integer<Abs>(value, value)};
        })
        .Case([&](arith::ExtSIOp) {
          return isMarked(op) ? Exact{c.scalar(result)} : Exact();
        })
        .Case([&](MulFixedOp) {
          return scaled(product(), -type.fraction,
                        b.real<MulF>(f64, real(0), real(1)));
        })
        .Case<FixedToFixedOp, IntToFixedOp>([&](auto) {
          ElementType from = operandType(0);
          int shift = type.fraction - from.fraction;
          if (shift >= 0 && from.isSigned <= type.isSigned &&
              from.width + shift + (from.isSigned < type.isSigned) <= width)
            return Exact();
          return scaled(wide(0, from.width + 1), shift, real(0));
        })
        .Case([&](FixedToIntOp) { return toInteger(); })
        .Case([&](FloatToFixedOp) { return fromReal(); })
        .Case<arith::FPToSIOp, arith::FPToUIOp, arith::SIToFPOp,
              arith::UIToFPOp, arith::TruncFOp, FixedToFloatOp>(
            [&](auto) { return onlyRounded(real(0)); })
        .Default([](Operation *) { return Exact(); });
  }

private:
  /// Whether both operands were extended far enough for any result to fit.
  bool hasRoom() const {
    auto bitsOf = [&](unsigned index) {
      Operation *maker = op->getOperand(index).getDefiningOp();
      return (type.isSigned ? isa_and_present<arith::ExtSIOp>(maker)
                            : isa_and_present<arith::ExtUIOp>(maker))
                 ? typeOf(maker->getOperand(0)).width
                 : type.width;
    };
    if (isa<arith::MulIOp>(op))
      return bitsOf(0) + bitsOf(1) <= type.width;
    return (isa<arith::AddIOp>(op) ||
            (isa<arith::SubIOp>(op) && type.isSigned)) &&
           std::max(bitsOf(0), bitsOf(1)) < type.width;
  }
  /// An opcode that has a sign decides.
  ElementType typeAt(Value value) const {
    ElementType found = likelyType(c.unit.signedness, value);
    if (std::optional<SignedOpcode> opcode = signedOpcode(op);
        opcode && opcode->isSigned && opcode->family != "index-cast" &&
        !found.isFloat())
      found.isSigned = *opcode->isSigned;
    return found;
  }
  /// Wrapping arithmetic is the same for either sign, so that of the result
  /// holds for an operand of its width, but for a constant such as -1.
  ElementType operandType(unsigned index) const {
    Value operand = op->getOperand(index);
    ElementType own = typeAt(operand);
    if (operand.getType() == result.getType() &&
        !matchPattern(operand, m_Constant()))
      own.isSigned = type.isSigned;
    if (isa<allo::IntToFixedOp>(op))
      own.isSigned = !c.unit.signedness.isTypedUnsigned(operand);
    return own;
  }
  Reg wide(unsigned index, unsigned width) {
    return b.resize(c.scalar(op->getOperand(index)), width,
                    operandType(index).isSigned);
  }
  Reg amount(unsigned width) {
    return b.resize(c.scalar(op->getOperand(1)), width, false);
  }
  Reg real(unsigned index) {
    return b.convertReal(c.scalar(op->getOperand(index)), operandType(index),
                         f64);
  }
  template <class Op>
  Reg both(unsigned width) {
    Reg left = wide(0, width);
    return b.integer<Op>(left, wide(1, width));
  }
  Reg product() {
    return both<semantics::Mul>(2 * type.width + !type.isSigned);
  }

  /// A base of n bits has a power of at least (n - 1) * exponent bits, and of
  /// less than twice as many.
  Reg power() {
    using namespace semantics;
    unsigned enough = std::max(type.width, 62U), width = 2 * enough + 3;
    Reg base = wide(0, width),
        exponent = b.resize(c.scalar(op->getOperand(1)), width, true),
        size = b.integer<Abs>(base, base);
    Reg topBit = b.integer<Sub>(b.constant(width, width - 1),
                                b.integer<LeadingZeros>(size, size));
    Reg isHuge = b.integer<LessS>(b.constant(width, enough),
                                  b.integer<Mul>(topBit, exponent));
    Reg isNegative =
        b.integer<And>(b.integer<LessS>(base, 0), b.resize(exponent, 1, false));
    BigInt cap = BigInt(1) << enough;
    return b.select(
        isHuge,
        b.select(isNegative, b.constant(width, -cap), b.constant(width, cap)),
        b.integer<Power>(base, exponent));
  }

  /// A float may be so large that all the bits of any register are zero.
  Exact fromReal() {
    unsigned width = type.width < 40 ? 64 : type.width + 63;
    double cap = std::ldexp(1, static_cast<int>(width) - 2 - type.fraction);
    auto bound = [&](double end) {
      return b.constant(64, std::bit_cast<uint64_t>(end));
    };
    Reg value = b.real<semantics::MaximumF>(
        f64, b.real<semantics::MinimumF>(f64, real(0), bound(cap)),
        bound(-cap));
    return rounded(
        b.convertReal(value, f64,
                      ElementType::fixed(width, type.fraction, true)),
        value);
  }

  template <class Op>
  Exact inDoubles() {
    return type == f64 ? Exact()
                       : onlyRounded(b.real<Op>(f64, real(0), real(1)));
  }

  Exact rounded(Reg unwrapped, Reg exact) {
    Reg kept = b.convertReal(
        unwrapped, ElementType::fixed(unwrapped.width, type.fraction, true),
        f64);
    return {unwrapped, b.real<semantics::SubF>(f64, exact, kept)};
  }
  Exact onlyRounded(Reg exact) {
    return {{},
            b.real<semantics::SubF>(
                f64, exact, b.convertReal(c.scalar(result), type, f64))};
  }
  /// The floor of `value` * 2^`shift`.
  Exact scaled(Reg value, int shift, Reg exact) {
    if (shift >= 0)
      return {b.integer<semantics::Shl>(
          b.resize(value, value.width + shift, true), shift)};
    return rounded(b.integer<semantics::ShrS>(
                       value, std::min<unsigned>(-shift, value.width - 1)),
                   exact);
  }
  Exact toInteger() {
    ElementType from = operandType(0);
    if (from.fraction <= 0)
      return scaled(wide(0, from.width + 1), -from.fraction, real(0));
    Reg value = wide(0, std::max<unsigned>(from.width, from.fraction) + 2);
    return rounded(
        b.integer<semantics::DivS>(value, BigInt(1) << from.fraction), real(0));
  }
  Exact quotient() {
    unsigned width = type.width + std::abs(type.fraction) + 1;
    Reg dividend =
        b.integer<semantics::Shl>(wide(0, width), std::max(type.fraction, 0));
    Reg divisor =
        b.integer<semantics::Shl>(wide(1, width), std::max(-type.fraction, 0));
    return rounded(b.integer<semantics::DivS>(dividend, divisor),
                   b.real<semantics::DivF>(f64, real(0), real(1)));
  }

  Compiler &c;
  Builder &b;
  Operation *op;
  Value result;
  ElementType type;
};

} // namespace

ElementType likelyType(const Signedness &signedness, Value value) {
  ElementType type = typeOf(value);
  if (isSignless(value.getType()))
    type.isSigned = !isLikelyUnsigned(signedness, value);
  return type;
}

Exact computeExact(Compiler &c, Operation *op) {
  return Exactly(c, op).compute();
}

bool capsExact(Operation *op) {
  return isa<math::IPowIOp, allo::FloatToFixedOp>(op);
}

std::optional<Reg> reduceExactly(Compiler &c, arith::AtomicRMWKind kind,
                                 ElementType type, Reg total, Value value) {
  bool adds = kind == arith::AtomicRMWKind::addi;
  if (!adds && kind != arith::AtomicRMWKind::muli)
    return std::nullopt;
  Builder &b = c.builder;
  unsigned width = adds ? type.width + 2 : 2 * type.width + 1;
  Reg left = b.resize(total, width, type.isSigned);
  Reg right = b.resize(c.scalar(value), width,
                       matchPattern(value, m_Constant())
                           ? likelyType(c.unit.signedness, value).isSigned
                           : type.isSigned);
  return adds ? b.integer<semantics::Add>(left, right)
              : b.integer<semantics::Mul>(left, right);
}

} // namespace bittrue::interp
