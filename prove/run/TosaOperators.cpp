#include "prove/run/Tosa.h"

#include "llvm/ADT/StringMap.h"

namespace bittrue::prove {

Sum TosaCall::scale32(const Sum &value, const Sum &multiplier, const Sum &shift,
                      bool doubleRound) {
  forbid(
      terms.either(terms.less(multiplier, 0), terms.outside(shift, {2, 62})));
  Sum bits = clamped(shift, {2, 62}), half = terms.shiftLeft(1, bits - 1);
  forbid(
      terms.either(terms.less(value, -half), terms.atLeastZero(value - half)));
  if (doubleRound)
    half = half +
           terms.multiply(terms.less(31, bits),
                          (terms.atLeastZero(value) * 2 - 1) * Int::power(30));
  return terms.shiftRight(terms.multiply(value, multiplier) + half, bits);
}

Sum TosaCall::scale16(const Sum &value, const Sum &multiplier,
                      const Sum &shift) {
  forbid(
      terms.either(terms.less(multiplier, 0), terms.outside(shift, {2, 62})));
  Sum bits = clamped(shift, {2, 62});
  return fitting(terms.shiftRight(terms.multiply(value, multiplier) +
                                      terms.shiftLeft(1, bits - 1),
                                  bits),
                 32);
}

namespace {

using Kind = Atom::Kind;
using Sums = llvm::ArrayRef<Sum>;

int64_t cellsIn(llvm::ArrayRef<int64_t> shape) {
  return llvm::product_of(shape, int64_t{1});
}

/// Over the first `count` operands, which are repeated along axes of size 1.
template <size_t Count, Sum (*Cell)(TosaCall &, Sums)>
void cellwise(TosaCall &t) {
  std::vector<spec::Walk> walks;
  for (const Array &operand : llvm::ArrayRef(t.operands).take_front(Count))
    walks.push_back(
        spec::Walk::broadcasting({operand.type, operand.shape}, t.shape));
  for (int64_t left = cellsIn(t.shape); left; --left) {
    llvm::SmallVector<Sum, 3> numbers;
    for (auto [operand, walk] : llvm::enumerate(walks))
      numbers.push_back(t.at(operand, walk.next()));
    t.cells.push_back(Cell(t, numbers));
  }
}

Sum unsignedBits(TosaCall &t, const Sum &number) {
  return t.terms.wrap(number, t.type.width, false);
}

template <Kind Which>
Sum bitsOfTwo(TosaCall &t, Sums x) {
  return t.terms.bitwise(Which, {unsignedBits(t, x[0]), unsignedBits(t, x[1])});
}

Sum amountOfShift(TosaCall &t, const Sum &amount) {
  Interval allowed{0, t.type.width - 1};
  t.forbid(t.terms.outside(amount, allowed));
  return t.clamped(amount, allowed);
}

Sum shiftRightRounding(TosaCall &t, Sums x) {
  Sum amount = amountOfShift(t, x[1]);
  // Half of the last place, or nothing where that is the first.
  Sum half = t.ints(0)[0] ? t.terms.shift(t.terms.shiftLeft(1, amount), 1) : 0;
  return t.terms.shiftRight(x[0] + half, amount);
}

Sum multiplyAndShift(TosaCall &t, Sums x) {
  Sum given = t.at(2, 0), product = t.terms.multiply(x[0], x[1]);
  Interval allowed{0, t.operands[0].type.width == 32 ? 63 : 0};
  t.forbid(t.terms.outside(given, allowed));
  Sum amount = t.clamped(given, allowed);
  Sum result = t.terms.shiftRight(
      product + t.terms.shift(t.terms.shiftLeft(1, amount), 1), amount);
  t.forbid(t.terms.both(t.terms.less(0, amount),
                        t.terms.outside(result, Interval::ofType(32, true))));
  return result;
}

Sum divideCells(TosaCall &t, Sums x) {
  t.forbid(t.terms.isZero(x[1]));
  return t.fitting(t.terms.quotient(x[0], x[1]), t.type.width);
}

Sum negateCell(TosaCall &t, Sums x) {
  unsigned width = std::max(t.operands[0].type.width, 32U);
  Sum negated = t.fitting(-t.fitting(x[0] - t.at(1, 0), width), width);
  return t.clamped(t.fitting(negated + t.at(2, 0), width),
                   Interval::ofType(t.type.width, t.type.isSigned));
}

Sum leadingZerosOfCell(TosaCall &t, Sums x) {
  Sum bits = unsignedBits(t, x[0]), count;
  for (unsigned bit = 0; bit < t.type.width; ++bit)
    count = count + t.terms.less(bits, Int::power(bit));
  return count;
}

void lookUp(TosaCall &t) {
  Terms &terms = t.terms;
  std::vector<Sum> entries;
  for (size_t cell = 0; cell < t.operands[1].cells.size(); ++cell)
    entries.push_back(t.at(1, cell));
  Sum table = terms.table(entries);
  for (int64_t cell = 0; cell < cellsIn(t.shape); ++cell) {
    Sum value = t.at(0, cell);
    if (t.operands[0].type.width == 8) {
      t.cells.push_back(terms.pick(value + 128, table));
      continue;
    }
    Sum index = terms.shift(value + 32768, 7), base = terms.pick(index, table);
    Sum slope = t.fitting(terms.pick(index + 1, table) - base, 16);
    t.cells.push_back(base * 128 +
                      terms.multiply(slope, terms.wrap(value, 7, false)));
  }
}

void rescaleCells(TosaCall &t) {
  bool isSignedIn = !t.ints(3)[0], isSignedOut = !t.ints(4)[0];
  bool doubleRound =
      spec::RoundingMode(t.ints(1)[0]) == spec::RoundingMode::Double;
  int64_t channels = std::ssize(t.operands[1].cells);
  for (int64_t cell = 0; cell < cellsIn(t.shape); ++cell) {
    Sum value = t.at(0, cell, isSignedIn) - t.at(3, 0, isSignedIn);
    Sum times = t.at(1, cell % channels), by = t.at(2, cell % channels);
    Sum scaled = t.ints(0)[0] ? t.scale32(value, times, by, doubleRound)
                              : t.scale16(value, times, by);
    t.cells.push_back(t.clamped(t.fitting(scaled + t.at(4, 0, isSignedOut), 32),
                                Interval::ofType(t.type.width, isSignedOut)));
  }
}

/// `Row` gives the result for the numbers along the axis.
template <Sum (*Row)(TosaCall &, Sums)>
void alongAxis(TosaCall &t) {
  llvm::ArrayRef<int64_t> shape = t.operands[0].shape;
  int64_t axis = t.ints(0)[0], inner = cellsIn(shape.drop_front(axis + 1));
  for (int64_t cell = 0; cell < cellsIn(t.shape); ++cell) {
    std::vector<Sum> row;
    for (int64_t at = 0; at < shape[axis]; ++at)
      row.push_back(
          t.at(0, (cell / inner * shape[axis] + at) * inner + cell % inner));
    t.cells.push_back(Row(t, row));
  }
}

Sum sumOfRow(TosaCall &t, Sums row) {
  Sum total;
  for (const Sum &number : row)
    total = t.fitting(total + number, t.type.width);
  return total;
}

template <bool IsMax>
Sum extremeOfRow(TosaCall &t, Sums row) {
  Sum best = row.front();
  for (const Sum &number : row.drop_front())
    best = IsMax ? t.terms.max(best, number) : t.terms.min(best, number);
  return best;
}

Sum placeOfMaximum(TosaCall &t, Sums row) {
  Sum best = row.front(), place;
  for (auto [at, number] : llvm::drop_begin(llvm::enumerate(row))) {
    place = t.terms.choose(t.terms.less(best, number), at, place);
    best = t.terms.max(best, number);
  }
  return place;
}

/// Visits the taps of the window of a pixel that lie within the input: with the
/// tap's number, and that of the input's pixel.
void eachTap(TosaCall &t, int64_t pixel, spec::Ints kernel, spec::Ints stride,
             spec::Ints pad, spec::Ints dilation,
             llvm::function_ref<void(int64_t, int64_t)> visit) {
  for (int64_t tap = 0; tap < cellsIn(kernel); ++tap) {
    int64_t source = 0, unit = 1, place = pixel, rest = tap;
    bool isInside = true;
    for (size_t axis = kernel.size(); axis--;) {
      int64_t size = t.operands[0].shape[axis + 1];
      int64_t at = place % t.shape[axis + 1] * stride[axis] - pad[2 * axis] +
                   rest % kernel[axis] * dilation[axis];
      isInside &= 0 <= at && at < size;
      source += at * unit;
      unit *= size;
      place /= t.shape[axis + 1];
      rest /= kernel[axis];
    }
    if (isInside)
      visit(tap, source + place * unit);
  }
}

template <bool IsDepthwise>
void convolveCells(TosaCall &t) {
  llvm::ArrayRef<int64_t> weights = t.operands[1].shape;
  spec::Ints kernel =
      IsDepthwise ? weights.take_front(2) : weights.drop_front().drop_back();
  int64_t channels = t.shape.back(), depth = t.operands[0].shape.back();
  unsigned width = t.ints(3)[1];
  Sum inputZero = t.at(3, 0), weightZero = t.at(4, 0);
  for (int64_t cell = 0; cell < cellsIn(t.shape); ++cell) {
    if (!t.run.spend(cellsIn(weights) / channels, t.site))
      return;
    int64_t channel = cell % channels;
    Sum total;
    auto add = [&](int64_t input, int64_t weight) {
      total = t.fitting(total + t.terms.multiply(t.at(0, input) - inputZero,
                                                 t.at(1, weight) - weightZero),
                        width);
    };
    eachTap(t, cell / channels, kernel, t.ints(1), t.ints(0), t.ints(2),
            [&](int64_t tap, int64_t pixel) {
              if (IsDepthwise)
                return add(pixel * depth + channel / weights.back(),
                           tap * channels + channel);
              for (int64_t at = 0; at < depth; ++at)
                add(pixel * depth + at,
                    (channel * cellsIn(kernel) + tap) * depth + at);
            });
    t.cells.push_back(
        t.fitting(total + t.at(2, t.operands[2].cells.size() > 1 ? channel : 0),
                  t.type.width));
  }
}

void multiplyMatrices(TosaCall &t) {
  int64_t rows = t.shape[1], columns = t.shape[2];
  int64_t depth = t.operands[0].shape[2];
  Sum leftZero = t.at(2, 0), rightZero = t.at(3, 0);
  for (int64_t cell = 0; cell < cellsIn(t.shape) && t.run.spend(depth, t.site);
       ++cell) {
    int64_t row = cell / columns, first = row / rows * depth;
    Sum total;
    for (int64_t at = 0; at < depth; ++at)
      total = t.fitting(
          total +
              t.terms.multiply(
                  t.at(0, row * depth + at) - leftZero,
                  t.at(1, (first + at) * columns + cell % columns) - rightZero),
          t.type.width);
    t.cells.push_back(total);
  }
}

/// `Window` gives the result for the numbers in a window.
template <Sum (*Window)(TosaCall &, Sums)>
void poolCells(TosaCall &t) {
  int64_t channels = t.shape.back();
  for (int64_t cell = 0; cell < cellsIn(t.shape); ++cell) {
    std::vector<Sum> window;
    eachTap(t, cell / channels, t.ints(0), t.ints(1), t.ints(2), {1, 1},
            [&](int64_t, int64_t pixel) {
              window.push_back(t.at(0, pixel * channels + cell % channels));
            });
    t.cells.push_back(Window(t, window));
  }
}

Sum averageOfWindow(TosaCall &t, Sums window) {
  unsigned width = t.ints(3)[1], bits = llvm::Log2_64_Ceil(window.size());
  Sum total;
  for (const Sum &number : window)
    total = t.fitting(total + t.fitting(number - t.at(1, 0), width), width);
  Int multiplier = ((Int::power(30) + 1) << bits) / window.size();
  Sum mean = t.scale32(total, multiplier, 30 + bits, /*doubleRound=*/false);
  return t.clamped(t.fitting(mean + t.at(2, 0), width),
                   Interval::ofType(t.type.width, t.type.isSigned));
}

void gatherRows(TosaCall &t) {
  int64_t rows = t.operands[0].shape[1], channels = t.shape[2];
  for (int64_t cell = 0; cell < cellsIn(t.shape) && t.run.spend(rows, t.site);
       ++cell) {
    int64_t pixel = cell / channels;
    std::vector<Sum> column;
    for (int64_t row = 0; row < rows; ++row)
      column.push_back(t.at(0, (pixel / t.shape[1] * rows + row) * channels +
                                   cell % channels));
    t.forbid(t.terms.outside(t.at(1, pixel), {0, rows - 1}));
    t.cells.push_back(t.terms.pick(t.at(1, pixel), t.terms.table(column)));
  }
}

/// The cell is `expression` of the operands' numbers `x`.
#define CELLWISE(count, ...)                                                   \
  cellwise<count, +[](TosaCall &t [[maybe_unused]], Sums x) -> Sum {           \
    return __VA_ARGS__;                                                        \
  }>

} // namespace

TosaOperator tosaOperatorNamed(llvm::StringRef name) {
  static const llvm::StringMap<TosaOperator> all = {
      {"abs", CELLWISE(1, t.fitting(t.terms.magnitude(x[0]), t.type.width))},
      {"add", CELLWISE(2, t.fitting(x[0] + x[1], t.type.width))},
      {"argmax", alongAxis<placeOfMaximum>},
      {"arithmetic_right_shift", cellwise<2, shiftRightRounding>},
      {"avg_pool2d", poolCells<averageOfWindow>},
      {"bitwise_and", cellwise<2, bitsOfTwo<Kind::And>>},
      {"bitwise_not", CELLWISE(1, -1 - x[0])},
      {"bitwise_or", cellwise<2, bitsOfTwo<Kind::Or>>},
      {"bitwise_xor", cellwise<2, bitsOfTwo<Kind::Xor>>},
      {"cast",
       CELLWISE(1, t.type.width == 1 ? 1 - t.terms.isZero(x[0]) : x[0])},
      {"clamp",
       CELLWISE(1, t.terms.min(t.terms.max(x[0], t.at(1, 0)), t.at(2, 0)))},
      {"clz", cellwise<1, leadingZerosOfCell>},
      {"conv2d", convolveCells<false>},
      {"conv3d", convolveCells<false>},
      {"depthwise_conv2d", convolveCells<true>},
      {"equal", CELLWISE(2, t.terms.isZero(x[0] - x[1]))},
      {"gather", gatherRows},
      {"greater", CELLWISE(2, t.terms.less(x[1], x[0]))},
      {"greater_equal", CELLWISE(2, t.terms.atLeastZero(x[0] - x[1]))},
      {"intdiv", cellwise<2, divideCells>},
      {"logical_and", cellwise<2, bitsOfTwo<Kind::And>>},
      {"logical_left_shift",
       CELLWISE(2, t.terms.shiftLeft(x[0], amountOfShift(t, x[1])))},
      {"logical_not", CELLWISE(1, 1 - x[0])},
      {"logical_or", cellwise<2, bitsOfTwo<Kind::Or>>},
      {"logical_right_shift",
       CELLWISE(2, t.terms.shiftRight(unsignedBits(t, x[0]),
                                      amountOfShift(t, x[1])))},
      {"logical_xor", cellwise<2, bitsOfTwo<Kind::Xor>>},
      {"matmul", multiplyMatrices},
      {"max_pool2d", poolCells<extremeOfRow<true>>},
      {"maximum", cellwise<2, extremeOfRow<true>>},
      {"minimum", cellwise<2, extremeOfRow<false>>},
      {"mul", cellwise<2, multiplyAndShift>},
      {"negate", cellwise<1, negateCell>},
      {"reduce_all", alongAxis<extremeOfRow<false>>},
      {"reduce_any", alongAxis<extremeOfRow<true>>},
      {"reduce_max", alongAxis<extremeOfRow<true>>},
      {"reduce_min", alongAxis<extremeOfRow<false>>},
      {"reduce_sum", alongAxis<sumOfRow>},
      {"rescale", rescaleCells},
      {"select", CELLWISE(3, t.terms.choose(x[0], x[1], x[2]))},
      {"sub", CELLWISE(2, t.fitting(x[0] - x[1], t.type.width))},
      {"table", lookUp}};
  return all.lookup(name);
}

#undef CELLWISE

} // namespace bittrue::prove
