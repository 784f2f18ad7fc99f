// Expressions, with the guards that keep them defined.
#include "fuzz/programs/generator/Maker.h"

#include <cmath>

namespace bittrue::generator {

using ast::constant;
using ast::Integer;

static Expr typed(Op op, const Expr &left, const Integer &right) {
  return typed(op, ast::isComparison(op) ? Type::boolean() : left->type,
               {left, constant(left->type, right)});
}

Expr Maker::randomConstant(const Type &type) {
  if (type.isFloat()) {
    float number = dice.between(-40, 40);
    return ast::floatConstant(type, number / dice.oneOf({1, 1, 4, 3, 255}));
  }
  // The builder goes through a float32 for fixed point, and Allo through int32.
  unsigned width = std::min(type.width, type.isFixed()       ? 24
                                        : profile.alloSource ? 31
                                                             : type.width);
  Type range = Type::integer(width, type.isSigned());
  Integer number = 0;
  switch (dice.weighted(
      {4, 4, 2, type.isIndex() ? 0U : 3U, type.isIndex() ? 0U : 2U})) {
  case 0:
    number = dice.oneOf({0, 1, 1, -1, 2});
    break;
  case 1:
    number = dice.between(-4, 9);
    break;
  case 2:
    number = range.lowest() + dice.oneOf({0, 0, -1, -1, 1});
    break;
  case 3:
    number = Integer(1) << dice.below(width);
    number -= dice.below(2);
    break;
  default:
    for (unsigned bits = 0; bits < width; bits += 64)
      number = number << 64 | dice.word();
  }
  Integer mask = range.highest() - range.lowest();
  return constant(type, ((number - range.lowest()) & mask) + range.lowest());
}

Expr Maker::read(Named &named) {
  named.isPending = false;
  named.wasRead = true;
  // Making subscripts may add names, and so move this one.
  ast::Declaration source = named.declaration;
  return Expr({.op = source.isTensor() ? Op::Load : Op::Variable,
               .operands = subscripts(source.shape),
               .type = source.type,
               .name = source.name});
}

Expr Maker::leaf() {
  Op op =
      static_cast<Op>(dice.weighted(llvm::ArrayRef(profile.ops).take_front(3)));
  if (op == Op::Constant)
    return randomConstant(profile.extended.value_or(drawType()));
  if (Range *range = anyRange(); range && op == Op::Variable && dice.chance(30))
    return dice.chance(30) ? affine(*range).expr : range->expr;
  Named *named = dice.pick(scope.names, [&](const Named &each) {
    bool isWanted = each.declaration.isTensor() == (op == Op::Load);
    return (isWanted ? 10 : 1) * (each.isPending ? 3 : 1);
  });
  if (!named)
    return randomConstant(drawType());
  Expr found = read(*named);
  return profile.extended && dice.chance(85) ? convert(found, *profile.extended)
                                             : found;
}

Expr Maker::secondOperand(const Expr &first, int depth) {
  if (dice.chance(profile.repeats)) {
    Expr part = first;
    while (!part->operands.empty() && part->op != Op::Load &&
           (part->op == Op::Select || ast::isBitAccess(part->op) ||
            dice.chance(80)))
      part = part->operands[dice.below(part->operands.size())];
    if (part->operands.empty() || part->op == Op::Load)
      return part;
  }
  Expr second = value(dice.chance(50) ? depth : 0);
  bool isConstant = second->op == Op::Constant;
  if (isConstant && first->op == Op::Constant &&
      profile.policy != Policy::Folders)
    return leaf();
  return isConstant && dice.chance(75) ? randomConstant(first->type) : second;
}

Expr Maker::share(const Expr &expr) {
  if (expr->operands.empty())
    return expr;
  return read(declare({.kind = Operation::Kind::Let,
                       .declared = {{newName("v"), expr->type}},
                       .value = expr},
                      false));
}

Expr Maker::convert(const Expr &expr, const Type &type) {
  const Type &from = expr->type;
  if (from == type)
    return expr;
  if (from.isIndex() != type.isIndex() &&
      !(from.isIntegerOrIndex() && type.isIntegerOrIndex()))
    return convert(convert(expr, profile.integer(32, true)), type);
  if (!from.isFloat() || type.isFloat())
    return ast::cast(type, expr);
  Expr real = share(expr), zero = ast::floatConstant(from, 0);
  double limit = std::ldexp(1, std::min(type.width - type.isSigned(), 100U));
  Expr lowest = type.isSigned() ? ast::floatConstant(from, -limit) : zero;
  Expr fits = typed(Op::LogicalAnd, Type::boolean(),
                    {typed(Op::Ge, Type::boolean(), {real, lowest}),
                     typed(Op::Lt, Type::boolean(),
                           {real, ast::floatConstant(from, limit)})});
  return ast::cast(type, typed(Op::Select, from, {fits, real, zero}));
}

Expr Maker::storable(const Expr &expr, const Type &type) {
  bool needsCare =
      expr->type.isFloat() || (expr->type.isIndex() && !type.isInteger());
  return needsCare ? convert(expr, type) : expr;
}

Expr Maker::whole(const Expr &expr) {
  if (expr->type.isInteger())
    return expr;
  const Type *type = dice.pick(
      profile.palette, [](const Type &each) { return each.isInteger(); });
  return convert(expr, *type);
}

Type Maker::settle(Op op, Expr &left, Expr &right) {
  auto typeNow = [&] {
    std::optional<Type> type =
        profile.rules->apply(op, left->type, right->type);
    return type && profile.allows(*type) ? type : std::nullopt;
  };
  auto isUnwelcome = [&](const Expr &index, const Expr &other) {
    return index->type.isIndex() && !other->type.isIndex() &&
           (!other->type.isInteger() || dice.chance(75));
  };
  if (isUnwelcome(left, right))
    left = convert(left, right->type);
  else if (isUnwelcome(right, left))
    right = convert(right, left->type);
  if (!profile.rules->apply(op, left->type, right->type)) {
    left = whole(left);
    right = whole(right);
  }
  if (std::optional<Type> type = typeNow())
    return *type;

  unsigned half = std::max(profile.maxWidth / 2, 1U);
  for (Expr *operand : {&left, &right}) {
    Type type = (*operand)->type;
    if (type.width > half && type.isFixed())
      type =
          Type::fixed(half, type.fraction * half / type.width, type.isSigned());
    else if (type.width > half && !type.isFloat())
      type = profile.integer(half, type.isSigned());
    *operand = convert(*operand, type);
  }
  if (std::optional<Type> type = typeNow())
    return *type;
  Type same = profile.integer(std::min(half, 16U), left->type.isSigned());
  left = convert(left, same);
  right = convert(right, same);
  return *profile.rules->apply(op, same, same);
}

Expr Maker::combine(Op op, Expr left, Expr right) {
  Type type = settle(op, left, right);
  return typed(op, ast::isComparison(op) ? Type::boolean() : type,
               {std::move(left), std::move(right)});
}

Expr Maker::mix(Expr left, Expr right) {
  bool hasBits = left->type.isInteger() && right->type.isInteger();
  return combine(
      dice.oneOf({Op::Add, Op::Add, Op::Sub, hasBits ? Op::Xor : Op::Add}),
      std::move(left), std::move(right));
}

Expr Maker::choose(Expr condition, Expr ifTrue, Expr ifFalse) {
  Type type = settle(Op::Select, ifTrue, ifFalse);
  return typed(Op::Select, type,
               {std::move(condition), std::move(ifTrue), std::move(ifFalse)});
}

Expr Maker::condition() {
  Op op = dice.oneOf({Op::Eq, Op::Ne, Op::Lt, Op::Lt, Op::Le, Op::Gt, Op::Ge});
  if (Range *found = anyRange(); found && dice.chance(30)) {
    Range range = affine(*found);
    return typed(op, range.expr, dice.between(range.low, range.high));
  }
  Expr left = value(dice.below(2));
  if (left->type == Type::boolean())
    return left;
  return combine(op, left, secondOperand(left, 0));
}

Expr Maker::unary(Op op, int depth) {
  if (op == Op::Not)
    return typed(op, Type::boolean(), {condition()});
  Expr operand = value(depth);
  if (op != Op::Neg)
    operand = whole(operand);
  return typed(op, operand->type, {operand});
}

Expr Maker::math(Op op, int depth) {
  Expr operand = value(depth);
  // As in an activation, whose operand has a bias.
  if (dice.chance(40))
    operand = combine(Op::Add, operand, leaf());
  if (profile.alloSource)
    operand = convert(operand, Type::floating(32));
  else if (!operand->type.isFloat())
    operand =
        convert(operand, *dice.pick(profile.palette, [](const Type &each) {
          return each.isFloat();
        }));
  return typed(op, operand->type, {operand});
}

Expr Maker::nonZero(const Expr &divisor, bool mayBeMinusOne) {
  const Type &type = divisor->type;
  mayBeMinusOne |= !type.isSigned();
  if (divisor->op == Op::Constant) {
    if (divisor->value != 0 && (mayBeMinusOne || divisor->value != -1))
      return divisor;
    return constant(type,
                    std::min<Integer>(type.highest(), dice.between(1, 7)));
  }
  switch (dice.below(type.isFixed() ? 1 : 3)) {
  case 0:
    return type.isSigned() && dice.chance(50) ? typed(Op::Min, divisor, -2)
                                              : typed(Op::Max, divisor, 1);
  case 1:
    if (mayBeMinusOne)
      return typed(Op::Or, divisor, 1);
    return typed(Op::And, typed(Op::Or, divisor, type.width > 2 ? 2 : -2), -2);
  default:
    Expr shared = share(divisor);
    Expr isBad = typed(Op::Eq, shared, 0);
    if (!mayBeMinusOne)
      isBad = typed(Op::LogicalOr, Type::boolean(),
                    {isBad, typed(Op::Eq, shared, -1)});
    return typed(Op::Select, type, {isBad, constant(type, 1), shared});
  }
}

Expr Maker::division(Op op, Expr left, Expr right) {
  Type type = settle(op, left, right);
  if (type.isFloat())
    return typed(op, type, {left, right});
  if (!type.holds(right->type))
    right = convert(right, type);
  if (right->type == Type::sint(1) ||
      profile.rules->apply(op, left->type, right->type) != type ||
      (profile.alloSource && op == Op::FloorDiv && !type.isSigned()))
    return mix(left, right);
  // Only the lowest number cannot be divided by -1.
  bool mayBeLowest = !type.holds(left->type) || left->type.isSigned();
  if (left->type == type && type.isSigned() && !profile.alloSource &&
      type.isIntegerOrIndex() && dice.chance(20)) {
    left = typed(Op::Max, left, type.lowest() + 1);
    mayBeLowest = false;
  }
  return typed(op, type, {left, nonZero(right, !mayBeLowest)});
}

Expr Maker::shift(Op op, int depth) {
  Expr number = value(depth);
  if (number->type.isFloat() ||
      (number->type.isFixed() && profile.manner != ast::Manner::Allo))
    number = whole(number);
  Type type = number->type;
  // HLS C++ from Allo has a 32-bit index.
  unsigned width = type.isIndex() && profile.alloSource ? 8 : type.width;
  // The amount is a value of the program too.
  width = std::min(width, 1U << std::min(profile.maxWidth, 30U));
  Type anyAmount = Type::uint(llvm::Log2_32(width) + 1);
  if (width == 1 || dice.chance(30)) {
    size_t amount = dice.chance(20) ? width - 1 : dice.below(width);
    return typed(
        op, type,
        {number, constant(type.isFixed() ? Type::sint(32) : type, amount)});
  }
  if (!type.isInteger() || dice.chance(75))
    return typed(op, type, {number, indirect(width)});
  // The shift may be too long, but then it is not chosen.
  Expr amount = share(convert(whole(leaf()), anyAmount));
  return typed(Op::Select, type,
               {typed(Op::Lt, amount, width), typed(op, type, {number, amount}),
                constant(type, 0)});
}

Expr Maker::bitAccess(Op op, int depth) {
  Expr number = whole(value(depth));
  unsigned width = number->type.width;
  bool isSlice = op == Op::GetSlice || op == Op::SetSlice;
  Type field = Type::uint(isSlice ? dice.between(1, width) : 1);
  int64_t positions = width - field.width + 1;
  bool isFixed = dice.chance(70) || (isSlice && profile.alloSource);
  ast::Node node{.op = op, .type = field, .operandType = field};
  node.operands = {number, isFixed ? ast::indexConstant(dice.below(positions))
                                   : indirect(positions)};
  if (op == Op::SetBit || op == Op::SetSlice) {
    node.operands.push_back(whole(leaf()));
    node.type = number->type;
  }
  return Expr(std::move(node));
}

Expr Maker::value(int depth) {
  if (depth-- <= 0)
    return leaf();
  constexpr auto first = static_cast<size_t>(Op::Cast);
  auto op = static_cast<Op>(
      first + dice.weighted(llvm::ArrayRef(profile.ops).drop_front(first)));
  if (op == Op::Cast) {
    Type type = dice.chance(60) ? drawType() : profile.drawInteger(dice);
    bool toIndex = !profile.alloSource && dice.chance(12);
    return convert(value(depth), toIndex ? Type::index() : type);
  }
  if (op <= Op::Not)
    return unary(op, depth);
  if (ast::isMath(op))
    return math(op, depth);
  if (ast::isShift(op))
    return shift(op, depth);
  if (ast::isBitAccess(op))
    return bitAccess(op, depth);
  if (op == Op::LogicalAnd || op == Op::LogicalOr)
    return typed(op, Type::boolean(), {condition(), condition()});

  Expr left = value(depth);
  Expr right = secondOperand(left, depth);
  if (op == Op::Select)
    return choose(condition(), left, right);
  if (dice.chance(25))
    std::swap(left, right);
  return ast::isDivision(op) ? division(op, left, right)
                             : combine(op, left, right);
}

} // namespace bittrue::generator
