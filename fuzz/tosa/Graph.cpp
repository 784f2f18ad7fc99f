#include "fuzz/tosa/Graph.h"

#include "fuzz/dialects/Literals.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace bittrue::graphs {

static std::string commas(llvm::ArrayRef<int64_t> numbers) {
  return llvm::join(llvm::map_range(numbers, llvm::itostr), ", ");
}

static std::string commas(llvm::ArrayRef<Node> nodes, auto part) {
  std::vector<std::string> parts;
  for (const Node &node : nodes)
    parts.push_back(std::invoke(part, node));
  return llvm::join(parts, ", ");
}

static std::string tensorOf(const Shape &shape, const std::string &element) {
  std::string text = "tensor<";
  for (int64_t size : shape)
    text += std::to_string(size) + "x";
  return text + element + ">";
}

std::string Node::storage() const {
  const char *letters = family == Family::BrainFloat ? "bf"
                        : family == Family::Float    ? "f"
                        : family == Family::Unsigned ? "ui"
                                                     : "i";
  return letters + std::to_string(width);
}

std::string Node::type() const {
  if (width == 0)
    return "!tosa.shape<" + std::to_string(shape[0]) + ">";
  // No operator reads the scale or the zero point of a type.
  return tensorOf(shape, family == Family::Quantised
                             ? "!quant.uniform<" + storage() + ":f32, 0.25:3>"
                             : storage());
}

std::string arrayOf(llvm::ArrayRef<int64_t> numbers) {
  return "array<i64: " + commas(numbers) + ">";
}

Node *Graph::choose(llvm::function_ref<bool(const Node &)> fits) {
  constexpr int64_t mostCells = 400;
  Node *found = dice.pick(computed, [&](const Node &node) {
    if (node.size() > mostCells || !fits(node))
      return 0;
    return unread.contains(node.name) ? 8 : 1;
  });
  return dice.chance(90) ? found : nullptr;
}

Shape Graph::drawShape(int64_t leastRank) {
  Shape shape(dice.chance(50) ? 4 : dice.between(leastRank, 4));
  for (auto [axis, size] : llvm::enumerate(shape))
    size = shape.size() < 4 || axis % 3 ? dice.between(1, 5)
                                        : dice.oneOf({1, 1, 2, 3});
  return shape;
}

Node Graph::operand(llvm::ArrayRef<unsigned> widths, int64_t leastRank,
                    double reach) {
  if (Node *found = choose([&](const Node &node) {
        return node.family == Family::Signless &&
               llvm::is_contained(widths, node.width) && node.rank() <= 4 &&
               node.rank() >= leastRank && node.reach <= reach;
      }))
    return *found;
  Shape shape = drawShape(leastRank);
  unsigned width = dice.among(widths);
  reach = std::min(reach, fullReach(width));
  return fresh(shape, width, -reach, reach - 1, 15);
}

Node Graph::matching(Shape shape, unsigned width, double reach,
                     bool mayBroadcast) {
  if (Node *found = choose([&](const Node &node) {
        return node.family == Family::Signless && node.shape == shape &&
               node.width == width && node.reach <= reach;
      });
      found && dice.chance(50))
    return *found;
  if (mayBroadcast && dice.chance(40))
    for (int64_t &size : shape)
      size = dice.chance(50) ? 1 : size;
  reach = std::min(reach, fullReach(width));
  return fresh(shape, width, -reach, reach - 1, 40);
}

Node Graph::typedOperand(int64_t leastRank) {
  if (Node *found = choose([&](const Node &node) {
        return node.family == family && node.rank() <= 4 &&
               node.rank() >= leastRank;
      }))
    return *found;
  unsigned width = family == Family::BrainFloat ? 16
                   : family == Family::Float    ? dice.oneOf({32, 32, 16})
                                                : dice.oneOf({8, 8, 16});
  return freshLike({{}, drawShape(leastRank), width, fullReach(width), family},
                   15);
}

Node Graph::like(const Node &node, const Shape &shape, bool mayBroadcast) {
  if (node.family == Family::Signless)
    return matching(shape, node.width, INFINITY, mayBroadcast);
  Node wanted = node.sized(shape);
  if (Node *found = choose(
          [&](const Node &each) { return each.type() == wanted.type(); });
      found && dice.chance(50))
    return *found;
  if (mayBroadcast && dice.chance(40))
    for (int64_t &size : wanted.shape)
      size = dice.chance(50) ? 1 : size;
  return freshLike(wanted, 40);
}

Node Graph::freshLike(Node node, unsigned percentConstant) {
  node.reach = fullReach(node.width);
  if (!dice.chance(percentConstant)) {
    node.name = "%arg" + std::to_string(arguments.size());
    bounds.emplace_back();
    return arguments.emplace_back(std::move(node));
  }
  double low = node.family == Family::Unsigned ? 0 : -node.reach;
  std::vector<std::string> elements(dice.chance(50) ? 1 : node.size());
  for (std::string &element : elements)
    element = node.isFloat()
                  ? dialects::drawFloat(dice, node.storage())
                  : std::to_string(number(low, low + 2 * node.reach - 1));
  return addConstant(std::move(node), elements);
}

Node Graph::zeroLike(const Node &node) {
  return addConstant(node.sized({1}), {node.isFloat() ? "0.0" : "0"});
}

int64_t Graph::number(double low, double high) {
  auto least = static_cast<int64_t>(low), most = static_cast<int64_t>(high);
  switch (dice.weighted({1, 2, 4})) {
  case 0:
    return dice.chance(50) ? least : most;
  case 1:
    return std::clamp(dice.between(-3, 3), least, most);
  default:
    return dice.between(least, most);
  }
}

Node Graph::fresh(const Shape &shape, unsigned width, double low, double high,
                  unsigned percentConstant) {
  Node node{"%arg" + std::to_string(arguments.size()), shape, width,
            std::max(-low, high)};
  if (width > 1 && dice.chance(percentConstant)) {
    // MLIR folds a splat, and little else.
    std::vector<int64_t> elements(dice.chance(40) ? 1 : node.size());
    for (int64_t &element : elements)
      element = number(low, high);
    return constant(shape, width, elements);
  }
  bounds.push_back(width > 1 ? Bounds{low, high} : Bounds());
  return arguments.emplace_back(std::move(node));
}

static std::string nested(llvm::ArrayRef<int64_t> shape,
                          llvm::ArrayRef<std::string> &elements) {
  if (shape.empty())
    return elements.consume_front();
  std::vector<std::string> rows(shape.front());
  for (std::string &row : rows)
    row = nested(shape.drop_front(), elements);
  return "[" + llvm::join(rows, ", ") + "]";
}

Node Graph::addConstant(Node node, llvm::ArrayRef<std::string> elements) {
  node.name = newName();
  body += llvm::formatv(
      "  {0} = \"tosa.const\"() <{{values = dense<{1}> : {2}}> : () -> {3}\n",
      node.name, nested(elements.size() == 1 ? Shape() : node.shape, elements),
      tensorOf(node.shape, node.storage()), node.type());
  return node;
}

Node Graph::constant(const Shape &shape, unsigned width,
                     llvm::ArrayRef<int64_t> elements) {
  Node node{{}, shape, width};
  for (int64_t element : elements)
    node.reach = std::max(node.reach, std::abs(static_cast<double>(element)));
  return addConstant(std::move(node),
                     llvm::map_to_vector(elements, llvm::itostr));
}

Node Graph::shapeConstant(llvm::ArrayRef<int64_t> sizes) {
  Node node{newName(), {std::ssize(sizes)}};
  body +=
      llvm::formatv("  {0} = tosa.const_shape {{values = dense<{1}> : "
                    "tensor<{2}xindex>} : () -> {3}\n",
                    node.name, sizes.empty() ? "" : "[" + commas(sizes) + "]",
                    sizes.size(), node.type());
  return node;
}

Node Graph::apply(llvm::StringRef op, llvm::ArrayRef<Node> operands,
                  llvm::StringRef attributes, Node result) {
  result.name = newName();
  result.reach = std::min(result.reach, fullReach(result.width));
  body += llvm::formatv("  {0} = tosa.{1} {2}{3} : ({4}) -> {5}\n", result.name,
                        op, commas(operands, &Node::name),
                        attributes.empty() ? "" : " {" + attributes.str() + "}",
                        commas(operands, &Node::type), result.type());
  for (const Node &operand : operands)
    unread.erase(operand.name);
  unread.insert(result.name);
  return computed.emplace_back(std::move(result));
}

std::string Graph::finish() const {
  auto results = llvm::filter_to_vector<2>(
      computed, [&](const Node &node) { return unread.contains(node.name); });
  return llvm::formatv(
      "func.func @graph({0}) -> ({1}) {{\n{2}  return {3} : {1}\n}\n",
      commas(arguments,
             [](const Node &node) { return node.name + ": " + node.type(); }),
      commas(results, &Node::type), body, commas(results, &Node::name));
}

} // namespace bittrue::graphs
