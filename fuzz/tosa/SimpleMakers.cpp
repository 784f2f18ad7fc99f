#include "fuzz/tosa/Makers.h"

#include "llvm/ADT/Sequence.h"

namespace bittrue::graphs {
namespace {

/// Two of these add up within an i32.
constexpr double addable = 1 << 29;

Node anyInteger(Graph &graph, int64_t leastRank = 0) {
  return graph.operand({8, 16, 32}, leastRank);
}

/// For an operator that only moves elements.
Node anyTensor(Graph &graph) {
  return graph.family == Family::Signless ? anyInteger(graph, 1)
                                          : graph.typedOperand(1);
}

Node partner(Graph &graph, const Node &of, double reach = INFINITY) {
  return graph.matching(of.shape, of.width, reach, /*mayBroadcast=*/true);
}

/// The operands in either order, for a result of the first one's shape.
void commuting(Graph &graph, const char *op, const Node &first,
               const Node &second, unsigned width, double reach) {
  bool swaps = graph.dice.chance(50);
  graph.apply(op, {swaps ? second : first, swaps ? first : second}, "",
              {{}, first.shape, width, reach});
}

void arithmetic(Graph &graph, Bug) {
  Node first = graph.operand(32, 0, addable);
  Node second = partner(graph, first, addable);
  commuting(graph, graph.dice.oneOf({"add", "sub", "maximum", "minimum"}),
            first, second, 32, first.reach + second.reach);
}

void divide(Graph &graph, Bug) {
  Node dividend = graph.operand(32, 0, 2 * addable);
  bool isNegative = graph.dice.chance(40);
  graph.apply("intdiv",
              {dividend, graph.fresh(dividend.shape, 32, isNegative ? -300 : 1,
                                     isNegative ? -1 : 300, 50)},
              "", dividend);
}

void multiply(Graph &graph, Bug) {
  Node first = anyInteger(graph), second = partner(graph, first);
  double reach = first.reach * second.reach;
  int64_t least = std::max(std::ilogb(reach + 1) - 29, 0);
  int64_t most = first.width == 32 && graph.dice.chance(70) ? least + 8 : 0;
  least = std::min(least, most);
  graph.apply("mul", {first, second, graph.fresh({1}, 8, least, most, 75)}, "",
              {{}, first.shape, 32, std::ldexp(reach, -least) + 1});
}

void bitwise(Graph &graph, Bug) {
  Node first = anyInteger(graph);
  commuting(graph,
            graph.dice.oneOf({"bitwise_and", "bitwise_or", "bitwise_xor"}),
            first, partner(graph, first), first.width, INFINITY);
}

void shift(Graph &graph, Bug) {
  Node value = anyInteger(graph);
  Node amount = graph.fresh(value.shape, value.width, 0, value.width - 1, 50);
  if (graph.dice.chance(50))
    graph.apply("arithmetic_right_shift", {value, amount},
                graph.dice.chance(70) ? "round = true" : "round = false",
                value);
  else
    graph.apply(graph.dice.oneOf({"logical_left_shift", "logical_right_shift"}),
                {value, amount}, "", {{}, value.shape, value.width, INFINITY});
}

void unary(Graph &graph, Bug) {
  llvm::StringRef op =
      graph.dice.oneOf({"abs", "clz", "bitwise_not", "identity"});
  Node value = op == "abs" || op == "clz" ? graph.operand(32, 0, 2 * addable)
                                          : anyInteger(graph);
  graph.apply(op, value, "", {{}, value.shape, value.width, value.reach + 32});
}

void negate(Graph &graph, Bug) {
  Node value = graph.operand({8, 8, 16, 32}, 0, 2 * addable);
  graph.apply("negate",
              {value, zeroPoint(graph, value.width, /*mayVary=*/true),
               zeroPoint(graph, value.width, /*mayVary=*/true)},
              "", {{}, value.shape, value.width, value.reach + 256});
}

void clamp(Graph &graph, Bug) {
  Node value = graph.operand({8, 16});
  double full = fullReach(value.width);
  for (int count = graph.dice.oneOf({1, 1, 2}); count > 0; --count) {
    auto [low, high] = std::minmax(
        {graph.number(-full, full - 1), graph.number(-full, full - 1)});
    value =
        graph.apply("clamp", value,
                    llvm::formatv("min_val = {0} : i{2}, max_val = {1} : i{2}",
                                  low, high, value.width)
                        .str(),
                    {{}, value.shape, value.width, INFINITY});
  }
}

void table(Graph &graph, Bug) {
  Node value = graph.operand({8, 16});
  if (value.width == 8)
    graph.apply("table", {value, graph.fresh({256}, 8, -128, 127, 10)}, "",
                {{}, value.shape, 8, INFINITY});
  else
    graph.apply("table", {value, graph.fresh({513}, 16, -16384, 16383, 10)}, "",
                {{}, value.shape, 32, 1 << 22});
}

void cast(Graph &graph, Bug) {
  Node value = graph.operand({1, 8, 16, 32});
  for (int count = graph.dice.oneOf({1, 1, 2}); count > 0; --count)
    if (unsigned width = graph.dice.oneOf({1, 8, 16, 32}); width != value.width)
      value =
          graph.apply("cast", value, "", {{}, value.shape, width, value.reach});
}

void compare(Graph &graph, Bug) {
  generator::Dice &dice = graph.dice;
  Node first = graph.operand(32);
  commuting(graph, dice.oneOf({"equal", "greater", "greater_equal"}), first,
            partner(graph, first), 1, 1);
  Node truth = graph.operand(1);
  if (dice.chance(25))
    truth = graph.apply("logical_not", truth, "", truth);
  if (dice.chance(30))
    return commuting(graph,
                     dice.oneOf({"logical_and", "logical_or", "logical_xor"}),
                     truth, partner(graph, truth), 1, 1);
  Node yes = graph.matching(truth.shape, dice.oneOf({8, 16, 32}));
  Node no = partner(graph, yes);
  graph.apply("select", {truth, yes, no}, "",
              {{}, yes.shape, yes.width, std::max(yes.reach, no.reach)});
}

void reduce(Graph &graph, Bug) {
  llvm::StringRef op =
      graph.dice.oneOf({"reduce_max", "reduce_min", "reduce_sum", "reduce_sum",
                        "reduce_all", "reduce_any", "argmax", "argmax"});
  Node value = op == "reduce_sum"           ? graph.operand(32, 1, 1 << 20)
               : op == "argmax"             ? graph.operand({8, 16}, 1)
               : op.starts_with("reduce_a") ? graph.operand(1, 1)
                                            : anyInteger(graph, 1);
  int64_t axis = graph.dice.below(value.rank());
  Node result = value;
  int64_t terms = std::exchange(result.shape[axis], 1);
  result.reach *= op == "reduce_sum" ? static_cast<double>(terms) : 1;
  if (op == "argmax") {
    result.shape.erase(&result.shape[axis]);
    result = {{}, result.shape, 32, static_cast<double>(terms)};
  }
  graph.apply(op, value, axisAttribute(axis), result);
}

void concatenate(Graph &graph, Bug) {
  Node first = anyTensor(graph), result = first;
  int64_t axis = graph.dice.below(first.rank());
  result.shape[axis] = graph.dice.between(1, 3);
  Node second = graph.like(first, result.shape);
  result.shape[axis] += first.shape[axis];
  result.reach = std::max(first.reach, second.reach);
  graph.apply("concat", {first, second}, axisAttribute(axis), result);
}

void pad(Graph &graph, Bug) {
  Node value = anyTensor(graph), result = value;
  Shape padding;
  for (int64_t &size : result.shape)
    for (int side = 0; side < 2; ++side)
      size += padding.emplace_back(graph.dice.oneOf({0, 0, 0, 1, 2}));
  Node fill = value.family == Family::Signless
                  ? graph.fresh({1}, value.width, -128, 127, 90)
                  : graph.like(value, {1});
  result.reach = std::max(value.reach, fill.reach);
  graph.apply("pad", {value, graph.shapeConstant(padding), fill}, "", result);
}

void rearrange(Graph &graph, Bug) {
  generator::Dice &dice = graph.dice;
  Node value = anyTensor(graph), result = value;
  Shape numbers = llvm::to_vector<4>(llvm::seq(value.rank()));
  switch (dice.below(5)) {
  case 0:
    for (size_t count = numbers.size(); count > 1; --count)
      std::swap(numbers[count - 1], numbers[dice.below(count)]);
    for (auto [size, from] : llvm::zip(result.shape, numbers))
      size = value.shape[from];
    graph.apply("transpose", value,
                "perms = " + arrayOf(numbers).replace(7, 2, "32"), result);
    break;
  case 1:
    for (auto [size, start] : llvm::zip(result.shape, numbers)) {
      start = dice.below(size);
      size = dice.between(1, size - start);
    }
    graph.apply("slice",
                {value, graph.shapeConstant(numbers),
                 graph.shapeConstant(result.shape)},
                "", result);
    break;
  case 2:
    for (auto [size, times] : llvm::zip(result.shape, numbers))
      size *= times = dice.oneOf({1, 1, 2});
    graph.apply("tile", {value, graph.shapeConstant(numbers)}, "", result);
    break;
  case 3:
    result.shape.assign(dice.between(1, 4), 1);
    for (int64_t size : value.shape)
      dice.among(result.shape) *= size;
    graph.apply("reshape", {value, graph.shapeConstant(result.shape)}, "",
                result);
    break;
  default:
    graph.apply("reverse", value, axisAttribute(dice.among(numbers)), result);
  }
}

void gather(Graph &graph, Bug) {
  generator::Dice &dice = graph.dice;
  int64_t batch = dice.between(1, 2), rows = dice.between(1, 5),
          taken = dice.between(1, 4), depth = dice.between(1, 3);
  Node values = graph.matching({batch, rows, depth}, dice.oneOf({8, 16, 32}));
  if (dice.chance(60)) {
    graph.apply("gather",
                {values, graph.fresh({batch, taken}, 32, 0, rows - 1)}, "",
                {{}, {batch, taken, depth}, values.width, values.reach});
    return;
  }
  // No row may be written twice.
  graph.apply("scatter",
              {values, graph.fresh({batch, 1}, 32, 0, rows - 1),
               graph.matching({batch, 1, depth}, values.width)},
              "", {{}, values.shape, values.width, INFINITY});
}

} // namespace

llvm::ArrayRef<Maker> simpleMakers() {
  static constexpr Maker makers[] = {
      {arithmetic, 3}, {divide, 1}, {multiply, 4},    {bitwise, 1},
      {shift, 2},      {unary, 1},  {negate, 2},      {clamp, 2},
      {table, 1},      {cast, 2},   {compare, 2},     {reduce, 3},
      {pad, 2},        {gather, 1}, {concatenate, 1}, {rearrange, 4}};
  return makers;
}

llvm::ArrayRef<Maker> movingMakers() {
  static constexpr Maker makers[] = {
      {pad, 2}, {concatenate, 1}, {rearrange, 5}};
  return makers;
}

} // namespace bittrue::graphs
