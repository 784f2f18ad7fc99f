// Elementwise operators and reductions on floats, and on quantised and unsigned
// integers.
#include "fuzz/tosa/Makers.h"

namespace bittrue::graphs {
namespace {

void clampTyped(Graph &graph, Bug) {
  Node value = graph.typedOperand();
  double span = value.isFloat() ? 8 : 2 * fullReach(value.width);
  double least = value.family == Family::Unsigned ? 0 : -span / 2;
  for (int count = graph.dice.oneOf({1, 1, 2}); count > 0; --count) {
    auto [low, high] = std::minmax({graph.number(least, least + span - 1),
                                    graph.number(least, least + span - 1)});
    value = graph.apply(
        "clamp", value,
        llvm::formatv("min_val = {0}{2} : {3}, max_val = {1}{2} : {3}{4}", low,
                      high, value.isFloat() ? ".0" : "", value.storage(),
                      drawNanMode(graph, value))
            .str(),
        value);
  }
}

void reduceTyped(Graph &graph, llvm::StringRef op, bool takesNanMode) {
  Node value = graph.typedOperand(1), result = value;
  int64_t axis = graph.dice.below(value.rank());
  result.shape[axis] = 1;
  if (op == "argmax") {
    result.shape.erase(&result.shape[axis]);
    result = {{}, result.shape, 32, static_cast<double>(value.shape[axis])};
  }
  graph.apply(op, value,
              axisAttribute(axis) +
                  (takesNanMode ? drawNanMode(graph, value) : ""),
              result);
}

void reduceByOrder(Graph &graph, Bug bug) {
  // TOSA orders only signed integers.
  if (graph.family == Family::Unsigned)
    return clampTyped(graph, bug);
  reduceTyped(graph, graph.dice.oneOf({"reduce_max", "reduce_min", "argmax"}),
              /*takesNanMode=*/true);
}

void reduceFloats(Graph &graph, Bug) {
  reduceTyped(graph, graph.dice.oneOf({"reduce_sum", "reduce_product"}),
              /*takesNanMode=*/false);
}

/// For an operator that is undefined on a NaN, or beyond those ends.
Node within(Graph &graph, const Node &value, int low, int high) {
  return graph.apply("clamp", value,
                     llvm::formatv("min_val = {0}.0 : {2}, max_val = {1}.0 : "
                                   "{2}, nan_mode = IGNORE",
                                   low, high, value.storage())
                         .str(),
                     value);
}

void floatBinary(Graph &graph, Bug) {
  Node value = graph.typedOperand();
  std::vector<Node> operands = {
      value, graph.like(value, value.shape, /*mayBroadcast=*/true)};
  if (graph.dice.chance(50))
    std::swap(operands[0], operands[1]);
  llvm::StringRef op =
      graph.dice.oneOf({"add", "sub", "mul", "maximum", "minimum", "pow"});
  if (op == "pow")
    operands = {within(graph, operands[0], 1, 8),
                within(graph, operands[1], -4, 4)};
  if (op == "mul")
    operands.push_back(graph.constant({1}, 8, 0));
  std::string mode = op.ends_with("imum") ? drawNanMode(graph, value) : "";
  graph.apply(op, operands, llvm::StringRef(mode).ltrim(", "), value);
}

void floatUnary(Graph &graph, Bug) {
  Node value = graph.typedOperand();
  llvm::StringRef op =
      graph.dice.oneOf({"abs", "ceil", "floor", "negate", "reciprocal", "rsqrt",
                        "exp", "log", "tanh", "sigmoid", "erf", "sin", "cos"});
  std::vector<Node> operands = {value};
  if (op == "negate")
    operands.insert(operands.end(), 2, graph.zeroLike(value));
  graph.apply(op, operands, "", value);
}

void floatSelect(Graph &graph, Bug) {
  Node value = graph.typedOperand();
  Node truth = graph.apply(
      graph.dice.oneOf({"equal", "greater", "greater_equal"}),
      {value, graph.like(value, value.shape, /*mayBroadcast=*/true)}, "",
      {{}, value.shape, 1, 1});
  graph.apply("select", {truth, value, graph.like(value, value.shape)}, "",
              value);
}

/// To an integer or another float, and mostly back.
void floatCast(Graph &graph, Bug) {
  generator::Dice &dice = graph.dice;
  Node value = graph.typedOperand();
  Node other{{}, value.shape, dice.oneOf({8U, 16U, 32U}), INFINITY};
  if (dice.chance(35))
    other = {{}, value.shape, 48 - value.width, INFINITY, Family::Float};
  other =
      other.isFloat() || dice.chance(60)
          ? graph.apply("cast",
                        other.isFloat() ? value
                                        : within(graph, value, -60000, 60000),
                        "", other)
          : graph.matching(value.shape, other.width);
  if (graph.isEmpty() || dice.chance(70))
    graph.apply("cast", other, "", value);
}

} // namespace

llvm::ArrayRef<Maker> orderingMakers() {
  static constexpr Maker makers[] = {{clampTyped, 2}, {reduceByOrder, 3}};
  return makers;
}

llvm::ArrayRef<Maker> floatMakers() {
  static constexpr Maker makers[] = {{floatBinary, 6},
                                     {floatUnary, 4},
                                     {floatSelect, 2},
                                     {floatCast, 3},
                                     {reduceFloats, 1}};
  return makers;
}

} // namespace bittrue::graphs
