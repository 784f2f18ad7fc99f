#include "ir/ast/TypeRules.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue::ast {
namespace {

using Result = std::optional<Type>;

constexpr Op comparisons[] = {Op::Eq, Op::Ne, Op::Lt, Op::Le, Op::Gt, Op::Ge};
constexpr Op choices[] = {Op::Min, Op::Max, Op::Select};
constexpr Op bitwise[] = {Op::And, Op::Or, Op::Xor};
/// The divisions that only integers have.
constexpr Op roundings[] = {Op::FloorDiv, Op::CeilDiv};
constexpr Op basics[] = {Op::Add, Op::Sub, Op::Mul, Op::Div};

Type number(Type left, Type right, int width, int fraction) {
  bool isSigned = left.isSigned() || right.isSigned();
  if (left.isFixed() || right.isFixed())
    return Type::fixed(width, fraction, isSigned);
  return Type::integer(width, isSigned);
}

/// The narrowest type that holds both.
Result common(Type left, Type right) {
  auto wholeBits = [](Type type, Type other) {
    return static_cast<int>(type.width) - type.fraction +
           (other.isSigned() && !type.isSigned());
  };
  int fraction = std::max(left.fraction, right.fraction);
  int whole = std::max(wholeBits(left, right), wholeBits(right, left));
  return number(left, right, whole + fraction, fraction);
}

Result sum(Type left, Type right) {
  Result type = common(left, right);
  ++type->width;
  return type;
}

Result product(Type left, Type right) {
  return number(left, right, left.width + right.width,
                left.fraction + right.fraction);
}

Result quotient(Type left, Type right) {
  if (!left.isFixed() && !right.isFixed())
    return number(left, right, left.width, 0);
  bool needsSign = (left.isSigned() && !right.isSigned()) ||
                   (!left.isSigned() && right.kind == Type::Kind::Int);
  int fraction = left.isFixed() ? right.width + left.fraction : left.width;
  return number(left, right, left.width + right.width + needsSign,
                fraction - right.fraction);
}

Result widest(Type left, Type right) {
  return number(left, right, std::max(left.width, right.width),
                std::max(left.fraction, right.fraction));
}

Result shifted(Type left, Type right) {
  return !left.isFloat() && right.isIntegerOrIndex() ? Result(left) : Result();
}

Result eitherFloat(Type left, Type right) {
  if (left.isFloat() && (!right.isFloat() || left.width >= right.width))
    return left;
  return right.isFloat() ? Result(right) : Result();
}

/// A rule for all but floats. Beside another type an Index counts as UInt(32).
TypeRules::Rule exact(Result (*rule)(Type, Type)) {
  return [rule](Type left, Type right) -> Result {
    if (left.isFloat() || right.isFloat())
      return std::nullopt;
    if (left.isIndex() && right.isIndex())
      return left;
    return rule(left.isIndex() ? Type::uint(32) : left,
                right.isIndex() ? Type::uint(32) : right);
  };
}

TypeRules::Rule integral(Result (*rule)(Type, Type)) {
  return [inner = exact(rule)](Type left, Type right) {
    return left.isFixed() || right.isFixed() ? Result() : inner(left, right);
  };
}

Result indexQuotient(Type left, Type right) {
  return left.isIndex() && right.kind == Type::Kind::UInt ? Result(left)
                                                          : Result();
}

TypeRules sharedRules() {
  TypeRules rules;
  rules.add({Op::Shl, Op::Shr}, shifted).add(bitwise, integral(widest));
  rules.add(basics, eitherFloat).add(comparisons, eitherFloat);
  return rules.add(choices, eitherFloat);
}

} // namespace

std::shared_ptr<const TypeRules> TypeRules::heteroCL() {
  static const auto rules = std::make_shared<const TypeRules>(
      sharedRules()
          .add({Op::Add, Op::Sub}, exact(sum))
          .add(Op::Mul, exact(product))
          .add(Op::Div, exact(quotient))
          .add(roundings, integral(quotient))
          .add({Op::Div, Op::FloorDiv, Op::CeilDiv}, indexQuotient)
          .add({Op::Rem, Op::Mod}, integral(common))
          .add(comparisons, exact(common))
          .add(choices, exact(common)));
  return rules;
}

std::shared_ptr<const TypeRules> TypeRules::wrapping() {
  static const auto rules = std::make_shared<const TypeRules>(
      sharedRules()
          .add(basics, exact(widest))
          .add(roundings, integral(widest))
          .add({Op::Rem, Op::Mod}, integral(widest))
          .add(comparisons, exact(widest))
          .add(choices, exact(widest)));
  return rules;
}

TypeRules &TypeRules::add(llvm::ArrayRef<Op> ops, const Rule &rule) {
  for (Op op : ops)
    table[static_cast<unsigned>(op)].push_back(rule);
  return *this;
}

std::optional<Type> TypeRules::apply(Op op, Type left, Type right) const {
  for (const Rule &rule : llvm::reverse(table[static_cast<unsigned>(op)]))
    if (Result type = rule(left, right))
      return type;
  return std::nullopt;
}

} // namespace bittrue::ast
