#include "fuzz/tosa/Makers.h"

namespace bittrue::graphs {
namespace {

using llvm::formatv;

unsigned accumulatorFor(const Node &input) {
  return input.width == 8 ? 32 : 48;
}

/// Windows that tile the padded input exactly.
struct Windows {
  Windows(Graph &graph, const Node &input, bool isPool) : shape(input.shape) {
    generator::Dice &dice = graph.dice;
    bool isPoint = dice.chance(20);
    for (int64_t &size : llvm::MutableArrayRef(shape).drop_front().drop_back())
      for (bool fits = false; !fits;) {
        int64_t taps = isPoint ? 1 : dice.between(1, 3);
        int64_t step = isPoint ? 1 : dice.oneOf({1, 1, 2, 3});
        int64_t gap = isPool ? 1 : dice.oneOf({1, 1, 1, 2});
        int64_t most = isPool ? taps - 1 : dice.between(0, 2);
        int64_t before = dice.between(0, most), after = dice.between(0, most);
        int64_t room = size + before + after - (taps - 1) * gap - 1;
        fits = room >= 0 && room % step == 0;
        if (!fits)
          continue;
        size = room / step + 1;
        kernel.push_back(taps);
        stride.push_back(step);
        dilation.push_back(gap);
        pad.append({before, after});
      }
  }

  Shape shape, kernel, stride, dilation, pad;
};

/// Scales by about what brings the input's reach into the result's type.
void rescale(Graph &graph, const Node &input) {
  generator::Dice &dice = graph.dice;
  bool isScale32 = input.width < 48 && dice.chance(75);
  unsigned width = dice.oneOf({8, 8, 8, 16, 16, 32});
  bool isTypedUnsigned = input.family == Family::Unsigned;
  width = isTypedUnsigned ? std::min(width, 16U) : width;
  bool hasUnsigned =
      isTypedUnsigned || (std::max(input.width, width) <= 16 &&
                          graph.family != Family::Quantised && dice.chance(40));
  bool readsUnsigned = isTypedUnsigned || (hasUnsigned && dice.chance(50));
  bool keepsFamily = graph.family == Family::Unsigned
                         ? hasUnsigned && !readsUnsigned
                         : width <= 16;
  bool isPerChannel = input.rank() > 0 && dice.chance(35);
  double reach = input.width <= 16 ? 2 * fullReach(input.width) : input.reach;
  int64_t bits = std::ilogb(reach + 1) + 1, scaleBits = isScale32 ? 31 : 15;

  std::vector<int64_t> multipliers, shifts;
  double largest = 0;
  for (int64_t left = isPerChannel ? input.shape.back() : 1; left--;) {
    // Sums stay far below their bound, so most scales are larger than it needs.
    int64_t shift = scaleBits + bits - std::min(width, 24U) +
                    dice.between(input.width > 16 ? -4 : -1, 2);
    shift = std::max(shift, isScale32 ? bits + 1 : bits + scaleBits - 30);
    shifts.push_back(std::clamp<int64_t>(shift, 2, 62));
    double half = fullReach(scaleBits);
    multipliers.push_back(graph.number(half, 2 * half - 1));
    largest = std::max(largest, std::ldexp(reach, scaleBits - shifts.back()));
  }
  auto zero = [&](unsigned bitsOfSide, bool isUnsigned) {
    return isUnsigned && bitsOfSide == 16
               ? graph.constant({1}, 16, dice.oneOf({0, -32768}))
               : zeroPoint(graph, bitsOfSide, /*mayVary=*/true);
  };
  Shape channels{std::ssize(shifts)};
  graph.apply(
      "rescale",
      {input, graph.constant(channels, scaleBits + 1, multipliers),
       graph.constant(channels, 8, shifts), zero(input.width, readsUnsigned),
       zero(width, hasUnsigned && !readsUnsigned)},
      formatv("scale32 = {0}, rounding_mode = {1}_ROUND, per_channel = {2}, "
              "input_unsigned = {3}, output_unsigned = {4}",
              isScale32, isScale32 && dice.chance(40) ? "DOUBLE" : "SINGLE",
              isPerChannel, readsUnsigned, hasUnsigned && !readsUnsigned)
          .str(),
      {{},
       input.shape,
       width,
       width == 32 ? largest + 1 : INFINITY,
       keepsFamily ? graph.family : Family::Signless});
}

/// What the convolutions share: weights, bias, zero points and the result.
void convolve(Graph &graph, Bug bug, llvm::StringRef op, const Node &input,
              const Shape &weights, const Shape &shape,
              std::string attributes) {
  generator::Dice &dice = graph.dice;
  if (input.isFloat()) {
    graph.apply(op,
                {input, graph.like(input, weights),
                 graph.like(input, {shape.back()}), graph.zeroLike(input),
                 graph.zeroLike(input)},
                attributes + ", acc_type = f32", input.sized(shape));
    return;
  }
  unsigned sum = accumulatorFor(input);
  unsigned width = bug == Bug::ConvolutionResultType ? input.width : sum;
  Node weight =
      input.family == Family::Quantised
          ? graph.like({{}, {}, 8, 0, input.family}, weights)
          : graph.fresh(weights, sum == 32 && dice.chance(12) ? 4 : 8);
  int64_t terms = weight.size() / shape.back();
  double reach = 4 * fullReach(input.width) * fullReach(weight.width) * terms;
  double biasReach = std::min(reach / 8, fullReach(width) - 1);
  Node bias = graph.fresh({dice.chance(20) ? 1 : shape.back()}, width,
                          -biasReach, biasReach, 60);
  int64_t inputZp = drawZeroPoint(graph, input.width);
  int64_t weightZp = drawZeroPoint(graph, weight.width);
  attributes += formatv(", acc_type = i{0}", sum);
  if (bug == Bug::ZeroPointAttributes)
    attributes +=
        formatv(", input_zp = {0} : i32, weight_zp = {1} : i32",
                std::exchange(inputZp, 0), std::exchange(weightZp, 0));
  Node result = graph.apply(op,
                            {input, weight, bias,
                             graph.constant({1}, input.width, inputZp),
                             graph.constant({1}, weight.width, weightZp)},
                            attributes, {{}, shape, width, reach + biasReach});
  if (dice.chance(60))
    rescale(graph, result);
}

void slide(Graph &graph, Bug bug, llvm::StringRef op, const Node &input) {
  Windows windows(graph, input, /*isPool=*/false);
  int64_t count = graph.dice.between(1, 3), depth = input.shape.back();
  Shape weights = windows.kernel;
  weights.push_back(depth);
  bool isDepthwise = op == "depthwise_conv2d";
  weights.insert(isDepthwise ? weights.end() : weights.begin(), count);
  windows.shape.back() = isDepthwise ? depth * count : count;
  convolve(graph, bug, op, input, weights, windows.shape,
           formatv("pad = {0}, stride = {1}, dilation = {2}",
                   arrayOf(windows.pad), arrayOf(windows.stride),
                   arrayOf(windows.dilation)));
}

Node image(Graph &graph) {
  return graph.family == Family::Signless ? graph.operand({8, 8, 16}, 4)
                                          : graph.typedOperand(4);
}

void conv2d(Graph &graph, Bug bug) {
  slide(graph, bug, "conv2d", image(graph));
}

void depthwise(Graph &graph, Bug bug) {
  slide(graph, bug, "depthwise_conv2d", image(graph));
}

void conv3d(Graph &graph, Bug bug) {
  generator::Dice &dice = graph.dice;
  Shape shape{1, dice.between(1, 3), dice.between(1, 3), dice.between(1, 3),
              dice.between(1, 2)};
  slide(graph, bug, "conv3d", graph.fresh(shape, dice.oneOf({8, 8, 16})));
}

void transposeConv2d(Graph &graph, Bug bug) {
  generator::Dice &dice = graph.dice;
  Node input = image(graph);
  Shape shape = input.shape, weights = input.shape, stride, pad;
  shape[3] = weights[0] = dice.between(1, 2);
  for (int axis : {1, 2}) {
    int64_t taps = weights[axis] = dice.between(1, 3);
    stride.push_back(dice.oneOf({1, 1, 2, 3}));
    int64_t size = (shape[axis] - 1) * stride.back() + taps;
    for (int side = 0; side < 2; ++side) {
      pad.push_back(
          dice.chance(50) ? 0 : dice.between(1 - std::min(taps, size), 2));
      size += pad.back();
    }
    shape[axis] = size;
  }
  convolve(
      graph, bug, "transpose_conv2d", input, weights, shape,
      formatv("out_pad = {0}, stride = {1}", arrayOf(pad), arrayOf(stride)));
}

void matmul(Graph &graph, Bug) {
  generator::Dice &dice = graph.dice;
  int64_t batch = dice.between(1, 2), rows = dice.between(1, 4),
          terms = dice.between(1, 6), columns = dice.between(1, 4);
  if (graph.family >= Family::Float) {
    Node any = graph.typedOperand();
    graph.apply("matmul",
                {graph.like(any, {batch, rows, terms}),
                 graph.like(any, {batch, terms, columns}), graph.zeroLike(any),
                 graph.zeroLike(any)},
                "", {{}, {batch, rows, columns}, 32, 0, Family::Float});
    return;
  }
  unsigned width = dice.oneOf({8, 8, 16});
  Node left = graph.matching({batch, rows, terms}, width);
  Node result =
      graph.apply("matmul",
                  {left, graph.matching({batch, terms, columns}, width),
                   zeroPoint(graph, width), zeroPoint(graph, width)},
                  "",
                  {{},
                   {batch, rows, columns},
                   accumulatorFor(left),
                   std::ldexp(terms, 2 * width)});
  if (dice.chance(60))
    rescale(graph, result);
}

void pool(Graph &graph, Bug bug) {
  Node input = image(graph);
  Windows windows(graph, input, /*isPool=*/true);
  std::string attributes =
      formatv("kernel = {0}, stride = {1}, pad = {2}", arrayOf(windows.kernel),
              arrayOf(windows.stride), arrayOf(windows.pad));
  if (graph.dice.chance(35) || input.family == Family::Unsigned) {
    graph.apply("max_pool2d", input, attributes + drawNanMode(graph, input),
                input.sized(windows.shape));
    return;
  }
  if (input.isFloat()) {
    graph.apply("avg_pool2d",
                {input, graph.zeroLike(input), graph.zeroLike(input)},
                attributes + ", acc_type = f32", input.sized(windows.shape));
    return;
  }
  // That bug needs the i32 result that an average had in 2021.
  unsigned width = bug == Bug::AverageInputType ? 32 : input.width;
  graph.apply(
      "avg_pool2d",
      {input, zeroPoint(graph, input.width), zeroPoint(graph, width)},
      attributes + ", acc_type = i32",
      {{}, windows.shape, width, 2 * fullReach(input.width), input.family});
}

void resize(Graph &graph, Bug) {
  generator::Dice &dice = graph.dice;
  Node input = image(graph);
  Shape shape = input.shape, scale, offsets, borders;
  for (int axis : {1, 2})
    for (bool fits = false; !fits;) {
      int64_t up = dice.between(1, 6), down = dice.between(1, 4);
      int64_t offset = dice.chance(40) ? 0 : dice.between(-up, up - 1);
      int64_t border = dice.chance(40) ? 0 : dice.between(-up, up - 1);
      int64_t span = (input.shape[axis] - 1) * up - offset + border;
      fits = span >= 0 && span % down == 0 && span / down <= 2 * shape[axis];
      if (!fits)
        continue;
      shape[axis] = span / down + 1;
      scale.append({up, down});
      offsets.push_back(offset);
      borders.push_back(border);
    }
  bool isBilinear = dice.chance(55);
  Node result = input.sized(shape);
  if (isBilinear && !input.isFloat())
    result = {{}, shape, accumulatorFor(input)};
  result.reach = input.reach * static_cast<double>(scale[0] * scale[2]);
  graph.apply("resize",
              {input, graph.shapeConstant(scale), graph.shapeConstant(offsets),
               graph.shapeConstant(borders)},
              isBilinear ? "mode = BILINEAR" : "mode = NEAREST_NEIGHBOR",
              result);
}

void rescaleAny(Graph &graph, Bug) {
  rescale(graph, graph.operand({8, 8, 16, 32, 48}, 0, fullReach(46)));
}

void rescaleTyped(Graph &graph, Bug) { rescale(graph, graph.typedOperand()); }

} // namespace

llvm::ArrayRef<Maker> networkMakers() {
  static constexpr Maker makers[] = {
      {conv2d, 4}, {depthwise, 4}, {conv3d, 1}, {transposeConv2d, 3},
      {matmul, 2}, {pool, 5},      {resize, 3}, {rescaleAny, 6}};
  return makers;
}

llvm::ArrayRef<Maker> layerMakers(Family family) {
  static constexpr Maker ofFloats[] = {
      {conv2d, 2}, {depthwise, 2}, {transposeConv2d, 1},
      {matmul, 1}, {pool, 4},      {resize, 2}};
  static constexpr Maker ofQuantised[] = {
      {conv2d, 3}, {depthwise, 3}, {transposeConv2d, 1},
      {pool, 3},   {resize, 1},    {rescaleTyped, 4}};
  static constexpr Maker ofUnsigned[] = {
      {pool, 2}, {rescaleTyped, 4}, {rescaleAny, 4}};
  if (family == Family::Unsigned)
    return ofUnsigned;
  return family == Family::Quantised ? ofQuantised : ofFloats;
}

} // namespace bittrue::graphs
