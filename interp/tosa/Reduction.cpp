// The operators that reduce a tensor along one axis.
#include "interp/tosa/Operators.h"

namespace bittrue::spec {
namespace {

/// The cells that differ only in their index along the axis.
struct Line {
  int64_t first, stride, size;

  int64_t operator[](int64_t index) const { return first + index * stride; }
};

/// Makes a cell of the result from each Line.
void reduceLines(Call &call, In input, int64_t axis, bool keepsAxis,
                 auto reduce) {
  if (errorIfAxis(call, input, axis))
    return;
  Shape shape = input.shape, strides = rowMajorStrides(shape);
  int64_t size = std::exchange(shape[axis], 1);
  Walk starts(shape, strides);
  if (!keepsAxis)
    shape.erase(shape.begin() + axis);
  call.generate(
      shape,
      [&](int64_t) { return reduce(Line{starts.next(), strides[axis], size}); },
      size);
}

template <class Value>
void fold(Call &call, In input, int64_t axis, Value start, auto combine) {
  reduceLines(call, input, axis, /*keepsAxis=*/true, [&](Line line) {
    Value acc = start;
    for (int64_t index = 0; index < line.size; ++index)
      acc = combine(acc, input.at<Value>(line[index]));
    return acc;
  });
}

} // namespace

void argmax(Call &call, In input, int64_t axis, NanMode nanMode) {
  withArithmetic(call, input.type, [&](auto math) {
    Integers out(call, call.output.type);
    reduceLines(call, input, axis, /*keepsAxis=*/false, [&](Line line) {
      auto maxValue = math.belowAll(nanMode);
      int64_t maxIndex = 0;
      for (int64_t index = 0; index < line.size; ++index) {
        auto result =
            math.max(read(math, input, line[index]), maxValue, nanMode);
        if (result != maxValue &&
            !(std::isnan(result) && std::isnan(maxValue))) {
          maxValue = result;
          maxIndex = index;
        }
      }
      call.require(out.fits(maxIndex), "the index {0} must fit the result",
                   maxIndex);
      return maxIndex;
    });
  });
}

void reduceAll(Call &call, In input, int64_t axis) {
  fold<int64_t>(call, input, axis, true, std::logical_and());
}

void reduceAny(Call &call, In input, int64_t axis) {
  fold<int64_t>(call, input, axis, false, std::logical_or());
}

void reduceMax(Call &call, In input, int64_t axis, NanMode nanMode) {
  withArithmetic(call, input.type, [&](auto math) {
    fold(call, input, axis, math.belowAll(nanMode),
         [&](auto acc, auto value) { return math.max(acc, value, nanMode); });
  });
}

void reduceMin(Call &call, In input, int64_t axis, NanMode nanMode) {
  withArithmetic(call, input.type, [&](auto math) {
    fold(call, input, axis, math.aboveAll(nanMode),
         [&](auto acc, auto value) { return math.min(acc, value, nanMode); });
  });
}

void reduceProduct(Call &call, In input, int64_t axis) {
  withArithmetic(call, input.type, [&](auto math) {
    fold(call, input, axis, math.convert(1),
         [&](auto acc, auto value) { return math.mul(acc, value); });
  });
}

void reduceSum(Call &call, In input, int64_t axis) {
  bool isBFloat = input.type.kind == ElementType::Kind::BFloat;
  ElementType accType = isBFloat ? ElementType::floating(32) : input.type;
  withArithmetic(call, accType, [&](auto math) {
    fold(call, input, axis, math.convert(0),
         [&](auto acc, auto value) { return math.add(acc, value); });
  });
}

} // namespace bittrue::spec
