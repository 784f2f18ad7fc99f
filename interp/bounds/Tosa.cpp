// An operator is run again on the ends of its operands' bounds, or on their
// magnitudes, so little here knows what it computes.
#include "interp/bounds/Tosa.h"

#include "interp/bounds/Ledger.h"
#include "interp/bounds/Side.h"
#include "interp/bounds/TosaErrors.h"
#include "interp/machine/Step.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace bittrue::bounds {
namespace {

using llvm::ArrayRef;
using llvm::is_contained;
using llvm::StringRef;

constexpr ElementType f64{ElementType::Kind::Float, 64};

class Operation {
public:
  Operation(const interp::Instr &instr, StringRef name,
            const Latitude &latitude, interp::Frame frame,
            interp::Machine &machine)
      : function(std::bit_cast<interp::Operator>(instr.k[0])), name(name),
        latitude(latitude), site(instr.site), ledger(*machine.ledger) {
    const interp::Layout *layout = &machine.program.layouts[instr.k[1]];
    for (const std::vector<interp::Poison> &tags : ledger.hidden)
      operands.push_back(readSide(*layout++, frame, tags));
    result = readSide(*layout, frame, {});
    shadow = interp::readBuffer(frame, layout->buffer)->shadow.get();
    // After the declared shape and the spent buffers.
    const auto &constants = machine.program.constants;
    attributes.assign(constants.begin() + instr.k[2] + 2,
                      constants.begin() + instr.k[2] + 2 + instr.a);
  }

  void bound() {
    result.makeUncertain();
    if (name == "rescale" && latitude.approximates)
      loosenMultiplier();
    bool isUncertain = llvm::any_of(operands, [](const Side &side) {
      return llvm::any_of(side.spans, [](const Bound &span) {
        return span.low < span.high || (span.mayBeNan && span.hasNumbers()) ||
               std::signbit(span.low) != std::signbit(span.high);
      });
    });
    ledger.run.moreSteps += 2 * result.values.size();
    if (isDotProduct() ||
        (result.values.type.isFloat() &&
         is_contained({"reduce_sum", "avg_pool2d", "reduce_product"}, name)))
      spreadByMagnitudes(isUncertain);
    else if (isUncertain && name == "argmax")
      spreadArgmax();
    else if (isUncertain && name == "equal")
      spreadEquality();
    else if (isUncertain)
      spreadBySamples();
    if (latitude.approximates)
      addOwnError();
    enterResult();
  }

private:
  Side readSide(const interp::Layout &layout, interp::Frame frame,
                ArrayRef<interp::Poison> tags) {
    Side side{{.type = layout.type,
               .data = interp::readBuffer(frame, layout.buffer)
                           ->at(interp::readIndex(frame, layout.offset))}};
    for (uint32_t size : layout.sizes)
      side.values.shape.push_back(interp::readIndex(frame, size));
    if (!tags.empty())
      side.makeUncertain();
    for (auto [cell, tag] : llvm::enumerate(tags)) {
      if (!tag)
        continue;
      Bounded value =
          ledger.read(side.values.bits(cell), layout.type.width, tag);
      origin.join(value.origin());
      if (layout.type.isFloat()) {
        side.spans[cell] = value.asFloat(layout.type);
        continue;
      }
      auto [least, greatest] = value.range(layout.type.isSigned);
      side.spans[cell] = {least.convert_to<double>(),
                          greatest.convert_to<double>()};
    }
    return side;
  }

  /// The operator on other operands; none if they break one of its conditions.
  std::optional<Tensor> evaluate(ArrayRef<spec::Operand> arguments,
                                 ElementType type) const {
    Tensor tensor(type, result.values.shape);
    auto allocate = [&](spec::Ints, int64_t) { return tensor.bytes().data(); };
    spec::Call call(type, result.values.shape, allocate);
    function(call, {arguments, attributes.data()});
    return call.violation ? std::nullopt : std::optional(std::move(tensor));
  }

  std::vector<spec::Operand> ownArguments() const {
    std::vector<spec::Operand> arguments;
    for (const Side &side : operands)
      arguments.push_back(side.values);
    return arguments;
  }

  void include(std::optional<Tensor> other) {
    if (!other)
      return includeAnything();
    spec::Operand cells = operandOf(*other);
    for (auto [cell, span] : llvm::enumerate(result.spans))
      span.include(numberAt(cells, cell));
  }

  void includeAnything() {
    for (Bound &span : result.spans)
      span.include(Bound::anyFloat({}));
  }

  /// The operator is taken to be monotonic in each operand, on either side of
  /// 0. For the others, every integer of a short range is tried.
  void spreadBySamples() {
    bool isMonotonic =
        !name.starts_with("bitwise") && !name.starts_with("logical_") &&
        !is_contained({"table", "clz", "gather", "scatter", "intdiv"}, name);
    bool hasFloats = operands[0].values.type.isFloat();
    // These wrap around.
    if (is_contained({"cast", "mul"}, name) && !hasFloats &&
        !result.values.type.isFloat())
      isMonotonic = false;

    std::vector<std::vector<Tensor>> samples(operands.size());
    for (auto [side, tensors] : llvm::zip(operands, samples))
      if (!side.spans.empty())
        tensors = samplesOf(side, isMonotonic);
    std::vector<spec::Operand> arguments = ownArguments();
    auto combine = [&](auto &self, size_t index) -> void {
      if (index == operands.size())
        return include(evaluate(arguments, result.values.type));
      if (samples[index].empty())
        return self(self, index + 1);
      for (Tensor &sample : samples[index]) {
        arguments[index] = operandOf(sample);
        self(self, index + 1);
      }
    };
    if (name != "concat")
      return combine(combine, 0);
    // Each cell comes from one operand, of which there may be many.
    for (size_t which = 0; which < 4; ++which) {
      for (auto [argument, tensors] : llvm::zip(arguments, samples))
        if (which < tensors.size())
          argument = operandOf(tensors[which]);
      include(evaluate(arguments, result.values.type));
    }
  }

  std::vector<Tensor> samplesOf(const Side &side, bool isMonotonic) const {
    constexpr double mostSteps = 16;
    double steps = 1;
    if (!isMonotonic && !side.values.type.isFloat())
      for (const Bound &span : side.spans)
        steps = std::clamp(span.high - span.low, steps, mostSteps);
    std::vector<Tensor> tensors;
    for (int step = 0; step <= steps; ++step)
      tensors.push_back(side.sampleAt(step / steps));
    auto addWherePossible = [&](double point) {
      auto isPossible = [=](const Bound &span) { return span.contains(point); };
      if (llvm::any_of(side.spans, isPossible))
        tensors.push_back(side.sample([=](const Bound &span, double own) {
          return isPossible(span) ? point : own;
        }));
    };
    addWherePossible(NAN);
    if (is_contained({"abs", "reciprocal", "rsqrt", "log", "cast"}, name)) {
      addWherePossible(0.0);
      addWherePossible(-0.0);
    }
    return tensors;
  }

  bool isDotProduct() const {
    return name.contains("conv") || name == "matmul";
  }

  /// For an operator that is a sum of products. On magnitudes it gives the mass
  /// that bounds its own error; on magnitudes that are larger by their radii it
  /// gives more, by as much as its result may move.
  void spreadByMagnitudes(bool isUncertain) {
    bool isFloat = result.values.type.isFloat();
    if (!isUncertain && !(isFloat && latitude.approximates))
      return;
    // The zero points are the last operands, in the order of their tensors.
    size_t zeroPoints = isDotProduct() || name == "avg_pool2d" ? 2 : 0;
    size_t tensors = operands.size() - zeroPoints;
    if (name.contains("conv") || name == "avg_pool2d") {
      accumulator =
          interp::Arguments{{}, &attributes.back()}.take<ElementType>();
      attributes.back() = {llvm::to_underlying(f64.kind), f64.width};
    }
    auto onSizes = [&](auto sizeOf) {
      std::vector<Tensor> sizes;
      for (auto [index, side] : llvm::enumerate(operands)) {
        spec::Operand cells =
            operandOf(sizes.emplace_back(f64, side.values.shape));
        double zero = index < std::min(tensors, zeroPoints)
                          ? numberAt(operands[tensors + index].values, 0)
                          : 0;
        for (int64_t cell : llvm::seq(index < tensors ? cells.size() : 0))
          cells.set(cell, sizeOf(std::abs(numberAt(side.values, cell) - zero),
                                 side.radius(cell)));
      }
      ledger.run.moreSteps += result.values.size() * terms() / 4;
      return *evaluate(llvm::map_to_vector(sizes, operandOf), f64);
    };
    masses = onSizes(std::plus());
    Tensor own = isUncertain ? onSizes([](double size, double) { return size; })
                             : masses;
    // In 16 bits, the bound of a long sum would admit anything on any input.
    if (result.values.type.width == 16 &&
        (isDotProduct() || name == "reduce_sum"))
      nonzeroTerms = onSizes([](double size, double radius) -> double {
        return size + radius != 0;
      });
    spec::Operand larger = operandOf(masses), smaller = operandOf(own);
    for (auto [cell, span] : llvm::enumerate(result.spans)) {
      double mass = larger.at<double>(cell);
      double radius = mass - smaller.at<double>(cell);
      if (!std::isfinite(mass) ||
          (isFloat && mass > largestOf(result.values.type)))
        span.include(Bound::anyFloat({}));
      else if (radius > 0)
        span.include(Bound{span.low - radius, span.high + radius});
    }
  }

  /// Any cell may be the greatest that can reach what another is sure to have.
  void spreadArgmax() {
    const Side &input = operands[0];
    size_t axis = attributes[0][0];
    Shape shape = input.values.shape, strides = spec::rowMajorStrides(shape);
    int64_t size = std::exchange(shape[axis], 1);
    spec::Walk starts(shape, strides);
    for (Bound &span : result.spans) {
      int64_t first = starts.next();
      auto at = [&](int64_t index) -> const Bound & {
        return input.spans[first + index * strides[axis]];
      };
      const Bound &best = at(static_cast<int64_t>(span.low));
      for (int64_t index = 0; index < size; ++index) {
        const Bound &other = at(index);
        bool areCertain = best.low == best.high && other.low == other.high;
        if ((other.high >= best.low && !areCertain) ||
            (other.mayBeNan && other.hasNumbers()) ||
            (best.mayBeNan && best.hasNumbers()))
          span.include(index);
      }
    }
  }

  void spreadEquality() {
    spec::Walk left =
        spec::Walk::broadcasting(operands[0].values, result.values.shape);
    spec::Walk right =
        spec::Walk::broadcasting(operands[1].values, result.values.shape);
    double truth = result.values.type.isSigned ? -1 : 1;
    for (Bound &span : result.spans) {
      Bound a = operands[0].span(left.next()),
            b = operands[1].span(right.next());
      if (a.low <= b.high && b.low <= a.high)
        span.include(truth);
      if (a.low < b.high || b.low < a.high || a.mayBeNan || b.mayBeNan)
        span.include(0);
    }
  }

  /// INEXACT_ROUND may compute in f32, which is as if the multiplier were off
  /// by a few roundings.
  void loosenMultiplier() {
    Side &multiplier = operands[1];
    multiplier.makeUncertain();
    auto highest =
        static_cast<double>(llvm::maxIntN(multiplier.values.type.width));
    for (Bound &span : multiplier.spans) {
      double error = std::ceil(span.high * 0x1p-21);
      span = {span.low - error, std::min(span.high + error, highest)};
    }
  }

  /// `qcast` may round either way, and does so in floats.
  void addQuantisationError() {
    const Side &input = operands[0];
    auto axis = static_cast<int64_t>(attributes[0][0]);
    Shape strides(input.values.shape.size());
    if (axis >= 0)
      strides[axis] = 1;
    spec::Walk channels(input.values.shape, strides);
    auto stored = [&](double value) {
      return std::clamp<double>(value, static_cast<int64_t>(attributes[1][0]),
                                static_cast<int64_t>(attributes[1][1]));
    };
    for (auto [cell, span] : llvm::enumerate(result.spans)) {
      int64_t channel = channels.next();
      for (double end : {input.span(cell).low, input.span(cell).high}) {
        double scaled = end / operands[1].values.at<double>(channel);
        double exact = scaled + numberAt(operands[2].values, channel);
        double error = exact == std::floor(exact)
                           ? 0
                           : 2 * epsilonOf(input.values.type) *
                                 (std::abs(scaled) + std::abs(exact));
        span.include(Bound{stored(std::floor(exact - error)),
                           stored(std::ceil(exact + error))});
      }
    }
  }

  /// How many terms a cell of the result has.
  int64_t terms() const {
    const Shape &input = operands[0].values.shape;
    if (name.starts_with("reduce"))
      return input[attributes[0][0]];
    if (name == "avg_pool2d")
      return attributes[0][0] * attributes[0][1] + 1;
    return name == "matmul"
               ? input.back()
               : operands[1].values.size() / result.values.shape.back() + 1;
  }

  void addOwnError() {
    origin.join({Reason::Rounding, site});
    if (name == "qcast")
      return addQuantisationError();
    ElementType type = result.values.type;
    if (!type.isFloat() || (name == "resize" &&
                            attributes.back()[0] ==
                                llvm::to_underlying(spec::ResizeMode::Nearest)))
      return;
    OperatorCell at{.type = type, .isWorstCase = !ledger.isShaken()};
    if (name == "reduce_sum" && type.kind == ElementType::Kind::BFloat)
      accumulator = ElementType::floating(32);
    if (masses.size()) {
      at.terms = terms();
      at.accumulator = accumulator.value_or(type);
    } else if (name == "resize") {
      for (int64_t cell : llvm::seq(operands[0].values.size()))
        at.mass = std::max(at.mass, operands[0].span(cell).magnitude());
    }
    bool isElementwise = !masses.size() && name != "resize";
    const Side &second = operands[name == "pow"];
    spec::Ints shape = isElementwise ? result.values.shape : spec::Ints();
    spec::Walk xs = spec::Walk::broadcasting(operands[0].values, shape);
    spec::Walk ys = spec::Walk::broadcasting(second.values, shape);
    for (auto [cell, span] : llvm::enumerate(result.spans)) {
      at.x = operands[0].span(xs.next());
      at.y = second.span(ys.next());
      if (masses.size())
        at.mass = operandOf(masses).at<double>(cell);
      if (nonzeroTerms.size())
        at.terms =
            std::max<int64_t>(numberAt(operandOf(nonzeroTerms), cell), 1);
      addOperatorError(name, at, span);
    }
  }

  void enterResult() {
    ElementType type = result.values.type;
    for (auto [cell, span] : llvm::enumerate(result.spans)) {
      if (shadow[cell])
        continue;
      Bounded value{result.values.bits(cell), type.width};
      double own = numberAt(result.values, cell);
      Bound bound = span;
      bound.origin = origin;
      if (type.isFloat()) {
        finishFloat(bound, own);
      } else {
        double beyond = std::ldexp(1, type.width - type.isSigned);
        bound = Bound::offsets(std::max(span.low, type.isSigned ? -beyond : 0) -
                                   own,
                               std::min(span.high, beyond - 1) - own);
        bound.origin = origin;
      }
      shadow[cell] = ledger.enter(value, bound, type.isSigned);
      result.values.setBits(cell, static_cast<uint64_t>(value.bits));
    }
  }

  void finishFloat(Bound &bound, double own) const {
    if (latitude.computesWider &&
        is_contained({"add", "sub", "mul", "cast", "dcast"}, name))
      bound.widen(epsilonOf(bound.type) / 2 * std::abs(bound.low),
                  epsilonOf(bound.type) / 2 * std::abs(bound.high));
    if (bound.hasNumbers())
      bound.include(Bound{rounded(bound.low, bound.type),
                          rounded(bound.high, bound.type)});
    if (latitude.ignoresZeroSign && bound.low <= 0 && bound.high >= 0) {
      bound.includeBothZeros();
      bound.origin.join({Reason::ZeroSign, site});
    }
    if (std::isnan(own))
      bound.origin.join({Reason::NanBits, site});
    if (!bound.origin.site && latitude.computesWider)
      bound.origin.site = site;
  }

  interp::Operator function;
  StringRef name;
  const Latitude &latitude;
  uint32_t site;
  Ledger &ledger;
  std::vector<std::vector<uint64_t>> attributes;
  std::vector<Side> operands;
  Side result;
  interp::Poison *shadow;
  Origin origin;
  /// Of a sum of products: for each cell, the sum of their magnitudes and
  /// perhaps how many of them are not 0.
  Tensor masses, nonzeroTerms;
  std::optional<ElementType> accumulator;
};

} // namespace

interp::Action boundingOperator(const interp::Instr &instr, std::string name,
                                Latitude latitude) {
  return [=](interp::Frame frame, interp::Machine &machine) {
    Operation(instr, name, latitude, frame, machine).bound();
  };
}

} // namespace bittrue::bounds
