#include "ir/lint/Opcodes.h"

#include "ir/Functions.h"
#include "ir/OpTable.h"
#include "ir/Signedness.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"
#include "ir/lint/Lint.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace bittrue {
namespace {

/// Empty unless the op is a comparison.
StringRef predicateOf(Operation *op) {
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return stringifyEnum(compare.getPredicate());
  if (auto compare = dyn_cast<allo::CmpFixedOp>(op))
    return stringifyEnum(compare.getPredicate());
  return {};
}

/// `slt` for `ult` or `slt`, and so on; `eq` and `ne` stay.
std::string withSign(StringRef predicate, bool isSigned) {
  if (predicate.size() == 2)
    return predicate.str();
  return (isSigned ? "s" : "u") + predicate.drop_front().str();
}

} // namespace

void followTypes(Operation *op, ArrayRef<bool> isUnsigned) {
  OpBuilder builder(op);
  mlir::Location at = op->getLoc();
  if (auto compare = dyn_cast<allo::CmpFixedOp>(op))
    return compare.setPredicate(*allo::symbolizeCmpFixedPredicate(
        withSign(predicateOf(op), !isUnsigned.front())));

  const SignTwins *pair = twinsOf(op);
  SmallVector<Value> operands(op->getOperands());
  Type resultType = op->getResult(0).getType();
  Value result;
  if (pair && pair->operands == 1) {
    StringRef name = isUnsigned.front() ? pair->whenUnsigned : pair->whenSigned;
    result =
        builder.create(at, builder.getStringAttr(name), operands, resultType)
            ->getResult(0);
  } else {
    Type wide = builder.getIntegerType(
        operands[0].getType().getIntOrFloatBitWidth() + 1);
    for (auto [operand, zeroExtends] : llvm::zip(operands, isUnsigned))
      operand = zeroExtends
                    ? Value(arith::ExtUIOp::create(builder, at, wide, operand))
                    : Value(arith::ExtSIOp::create(builder, at, wide, operand));
    if (pair)
      result = arith::TruncIOp::create(
          builder, at, resultType,
          builder
              .create(at, builder.getStringAttr(pair->whenSigned), operands,
                      wide)
              ->getResult(0));
    else
      result = arith::CmpIOp::create(
          builder, at,
          *arith::symbolizeCmpIPredicate(withSign(predicateOf(op), true)),
          operands[0], operands[1]);
  }
  result.getDefiningOp()->setDiscardableAttrs(
      op->getDiscardableAttrDictionary());
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

std::optional<SignedOpcode> signedOpcode(Operation *op) {
  if (StringRef predicate = predicateOf(op); !predicate.empty()) {
    std::string name = userOpName(op) + " ";
    bool isSigned = predicate.front() == 's';
    return SignedOpcode{
        "compare",
        predicate.size() == 2 ? std::nullopt : std::optional(isSigned),
        name + predicate.str(), name + withSign(predicate, !isSigned), 2};
  }
  const SignTwins *pair = twinsOf(op);
  if (!pair)
    return std::nullopt;
  // A cast to an index that adds no bits has no sign to extend.
  if (pair->family == "index-cast") {
    auto from = elementTypeOf(op->getOperand(0).getType());
    auto to = elementTypeOf(op->getResult(0).getType());
    if (!from || !to || from->width >= to->width)
      return std::nullopt;
  }
  bool isSigned = op->getName().getStringRef() == pair->whenSigned;
  return SignedOpcode{
      pair->family, isSigned, op->getName().getStringRef().str(),
      (isSigned ? pair->whenUnsigned : pair->whenSigned).str(), pair->operands};
}

Kernel readByTypes(const Kernel &kernel, ArrayRef<Operation *> ops) {
  std::shared_ptr<Module> copy = kernel.module->clone();
  SmallVector<Operation *> originals, copies;
  kernel.module->op().walk([&](Operation *op) { originals.push_back(op); });
  copy->op().walk([&](Operation *op) { copies.push_back(op); });

  Signedness signedness(kernel.module->op());
  llvm::DenseSet<Operation *> chosen(ops.begin(), ops.end());
  for (auto [original, twin] : llvm::zip_equal(originals, copies))
    if (chosen.contains(original))
      followTypes(
          twin, llvm::map_to_vector(original->getOperands(), [&](Value value) {
            return signedness.isTypedUnsigned(value);
          }));
  Kernel typed = kernel;
  typed.module = std::move(copy);
  return typed;
}

} // namespace bittrue
