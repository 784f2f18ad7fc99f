// A tensor of a TOSA operator, with the bounds of its cells.
#pragma once

#include "interp/bounds/Bound.h"
#include "interp/tosa/Call.h"

namespace bittrue::bounds {

inline double numberAt(const spec::Operand &operand, int64_t cell) {
  return operand.type.isFloat() ? operand.at<double>(cell)
                                : static_cast<double>(operand.at(cell));
}

inline spec::Operand operandOf(Tensor &tensor) {
  return {tensor.type(), tensor.shape(), tensor.bytes().data()};
}

/// An operand or the result. Integers too have their least and greatest value
/// for a bound here.
struct Side {
  spec::Operand values;
  /// Empty if all cells are certain.
  std::vector<Bound> spans = {};

  Bound span(int64_t cell) const {
    Bound point{.type = values.type.isFloat() ? values.type : ElementType()};
    point.include(numberAt(values, cell));
    return spans.empty() ? point : spans[cell];
  }
  void makeUncertain() {
    std::vector<Bound> points;
    for (int64_t cell = 0, count = values.size(); cell < count; ++cell)
      points.push_back(span(cell));
    spans = std::move(points);
  }
  double radius(int64_t cell) const {
    if (spans.empty())
      return 0;
    double own = numberAt(values, cell);
    return spans[cell].mayBeNan
               ? INFINITY
               : std::max(own - spans[cell].low, spans[cell].high - own);
  }

  /// A tensor with `pick(span, own)` in the place of each cell.
  Tensor sample(auto pick) const {
    Tensor tensor(values.type, values.shape);
    spec::Operand cells = operandOf(tensor);
    for (int64_t cell = 0, count = values.size(); cell < count; ++cell) {
      double own = numberAt(values, cell), value = pick(span(cell), own);
      if (values.type.isFloat())
        cells.setBits(
            cell, roundToFloat(value, values.type,
                               value < own ? Rounding::Down : Rounding::Up));
      else
        cells.setBits(cell, value == own ? values.bits(cell)
                                         : static_cast<int64_t>(std::clamp(
                                               value, -0x1p63, 0x1.fp62)));
    }
    return tensor;
  }
  /// Each cell at `share` of the way from its least to its greatest value.
  Tensor sampleAt(double share) const {
    return sample([=](const Bound &span, double own) {
      return !span.hasNumbers() ? own
             : share == 0       ? span.low
             : share == 1 ? span.high
                          : std::round(std::lerp(span.low, span.high, share));
    });
  }
};

} // namespace bittrue::bounds
