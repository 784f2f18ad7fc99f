// Shapes, loop bounds and subscripts. Each index comes with the interval that
// it stays in, which is how accesses are kept in bounds.
#include "fuzz/programs/generator/Maker.h"

#include "llvm/Support/SaveAndRestore.h"

namespace bittrue::generator {

using ast::indexConstant;

static Expr indexOp(Op op, const Expr &left, const Expr &right) {
  return typed(op, Type::index(), {left, right});
}

Expr Maker::indirect(int64_t limit) {
  if (limit == 1)
    return indexConstant(0);
  llvm::SaveAndRestore direct(profile.indirection, 0U);
  llvm::SaveAndRestore narrow(profile.extended, {});
  Range *range = anyRange();
  Expr source =
      range && dice.chance(30) ? affine(*range).expr : value(dice.below(2));
  unsigned bits = llvm::Log2_64(limit);
  Type roomy = Type::uint(bits + dice.between(1, 3));
  if (!profile.allows(roomy) || dice.chance(60))
    return convert(source, Type::uint(bits));
  Op op = dice.oneOf({Op::Rem, Op::Min, Op::And});
  int64_t by = op == Op::Rem ? limit : limit - 1;
  return typed(op, roomy, {convert(source, roomy), ast::constant(roomy, by)});
}

Maker::Range Maker::offset(const Range &range, int64_t by) {
  if (by == 0)
    return range;
  Expr sum = by < 0 && dice.chance(70)
                 ? indexOp(Op::Sub, range.expr, indexConstant(-by))
                 : indexOp(Op::Add, range.expr, indexConstant(by));
  return {sum, range.low + by, range.high + by};
}

Maker::Range Maker::scale(const Range &range, int64_t by) {
  auto [low, high] = std::minmax({range.low * by, range.high * by});
  return {indexOp(Op::Mul, range.expr, indexConstant(by)), low, high};
}

Maker::Range *Maker::anyRange() {
  size_t counters = scope.counters.size();
  if (counters + scope.symbols.size() == 0)
    return nullptr;
  size_t index = dice.below(counters + scope.symbols.size());
  return index < counters ? &scope.counters[index]
                          : &scope.symbols[index - counters];
}

Maker::Range Maker::affine(const Range &counter) {
  switch (dice.weighted({4, 3, 2, profile.alloSource ? 0U : 2U})) {
  case 0:
    return scale(counter, dice.oneOf({-1, -1, 2, 2, -2, 3}));
  case 1: {
    Range other = *anyRange();
    if (dice.chance(70))
      return {indexOp(Op::Add, counter.expr, other.expr),
              counter.low + other.low, counter.high + other.high};
    return {indexOp(Op::Sub, counter.expr, other.expr),
            counter.low - other.high, counter.high - other.low};
  }
  case 2:
    return offset(counter, dice.between(-3, 3));
  default:
    Range inner = affine(counter);
    int64_t by = dice.between(2, 4);
    Op op = dice.oneOf({Op::FloorDiv, Op::CeilDiv, Op::Mod});
    Expr expr = indexOp(op, inner.expr, indexConstant(by));
    if (op == Op::Mod)
      return {expr, 0, by - 1};
    auto divide = [&](int64_t number) {
      return op == Op::FloorDiv ? llvm::divideFloorSigned(number, by)
                                : llvm::divideCeilSigned(number, by);
    };
    return {expr, divide(inner.low), divide(inner.high)};
  }
}

/// Moves the range into [0, size), anywhere that there is room, or wraps it.
Expr Maker::fit(const Range &range, int64_t size) {
  int64_t room = size - 1 - (range.high - range.low);
  if (room >= 0) {
    bool stays = range.low >= 0 && range.high < size && dice.chance(35);
    return stays ? range.expr
                 : offset(range, dice.between(0, room) - range.low).expr;
  }
  if (profile.alloSource || dice.chance(20))
    return indexOp(Op::Rem, offset(range, -range.low).expr,
                   indexConstant(size));
  return indexOp(Op::Mod, range.expr, indexConstant(size));
}

std::vector<Expr> Maker::subscripts(const Shape &shape) {
  // Mostly the innermost loops go to the dimensions in order.
  std::vector<Range> counters = scope.counters;
  if (dice.chance(profile.policy == Policy::Linalg ? 50 : 20))
    for (size_t count = counters.size(); count > 1; --count)
      std::swap(counters[count - 1], counters[dice.below(count)]);
  std::vector<Expr> made;
  for (auto [dimension, size] : llvm::enumerate(shape)) {
    size_t fromEnd = shape.size() - dimension;
    const Range *counter = fromEnd <= counters.size()
                               ? &counters[counters.size() - fromEnd]
                           : dice.chance(40) ? anyRange()
                                             : nullptr;
    if (dice.chance(profile.indirection))
      made.push_back(indirect(size));
    else if (!counter || size == 1 ||
             (profile.policy != Policy::Linalg && dice.chance(10)))
      made.push_back(indexConstant(dice.below(size)));
    else
      made.push_back(
          fit(dice.chance(profile.oddSubscripts) ? affine(*counter) : *counter,
              size));
  }
  return made;
}

/// An upper bound near `usual` that is not a constant.
Maker::Range Maker::bound(int64_t usual) {
  Range *found = anyRange();
  if (!found || dice.chance(15)) {
    int64_t limit = std::min<int64_t>(usual + 1, profile.maxWidth < 3 ? 2 : 8);
    return {convert(indirect(limit), Type::index()), 0, limit - 1};
  }
  Range range = dice.chance(60) ? *found : affine(*found);
  if (range.high <= usual && dice.chance(80))
    return range;
  return {indexOp(Op::Min, range.expr, indexConstant(usual)),
          std::min(range.low, usual), std::min(range.high, usual)};
}

ast::Axis Maker::enterAxis(const Range &lower, const Range &upper,
                           int64_t step) {
  ast::Axis axis{newName("i"), lower.expr, upper.expr, step};
  int64_t count = std::max<int64_t>(
      llvm::divideCeilSigned(upper.high - lower.low, step), 1);
  int64_t last = lower.low == lower.high ? lower.low + (count - 1) * step
                                         : std::max(lower.low, upper.high - 1);
  scope.counters.push_back({ast::loopVariable(axis.name), lower.low, last});
  deepestTrips = std::max(deepestTrips, trips *= count);
  return axis;
}

ast::Axis Maker::enterBox(int64_t size) {
  return enterAxis({indexConstant(0)}, {indexConstant(size), size, size}, 1);
}

ast::Axis Maker::enterLoop() {
  int64_t usual = profile.extent;
  if (dice.chance(20))
    usual = dice.between(1, profile.extent + profile.slack + 1);
  usual = std::clamp<int64_t>(profile.maxTrips / trips, 1, usual);
  if (!dice.chance(profile.oddLoops))
    return enterBox(usual);
  auto fixed = [](int64_t number) {
    return Range{indexConstant(number), number, number};
  };
  int64_t step = dice.oneOf({1, 1, 2, 3, 5});
  int64_t start = dice.oneOf({0, 0, 1, 2, 3, -1, -2});
  switch (dice.weighted({4, 1, 5, 2})) {
  case 0:
    return enterAxis(fixed(start),
                     fixed(start + usual * step - dice.between(0, step - 1)),
                     step);
  case 1:
    return enterAxis(fixed(start), fixed(start - dice.between(0, 2)), step);
  case 2:
    return enterAxis(fixed(dice.oneOf({0, 0, 0, 1})), bound(usual),
                     dice.oneOf({1, 1, 1, 2}));
  default:
    Range lower = bound(usual);
    return enterAxis(lower, fixed(lower.low + usual), dice.oneOf({1, 1, 2, 3}));
  }
}

Shape Maker::drawShape(int64_t maxCells) {
  Shape shape;
  int64_t rank =
      dice.chance(60) && profile.policy >= Policy::Loops
          ? profile.maxRank
          : dice.oneOf<int64_t>({1, dice.between(1, profile.maxRank)});
  for (; rank > 0 && (shape.empty() || maxCells > 1); --rank) {
    int64_t size =
        dice.chance(6) ? 1 : profile.extent + dice.between(0, profile.slack);
    shape.push_back(std::clamp<int64_t>(maxCells, 1, size));
    maxCells /= shape.back();
  }
  return shape;
}

void Maker::declareSymbol() {
  Type narrow = profile.integer(dice.between(2, 3), dice.chance(25));
  std::string name = newName("n");
  emit({.kind = Operation::Kind::Let,
        .declared = {{name, Type::index()}},
        .value = convert(read(dice.among(scope.names)), narrow)});
  scope.symbols.push_back({ast::loopVariable(name),
                           narrow.lowest().convert_to<int64_t>(),
                           narrow.highest().convert_to<int64_t>()});
}

} // namespace bittrue::generator
