// The ops of `vector` that make, take apart and rearrange vectors.
#include "interp/rules/Vector.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numeric>

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {

void defineElements(Compiler &c, Value result,
                    llvm::function_ref<Reg(Point)> element) {
  if (!isa<VectorType>(result.getType()))
    return c.define(result, element({}));
  Array vector = c.defineVector(result);
  eachElement(c.builder, vector.sizes, [&](Point point) {
    store(c.builder, vector, asSums(point), element(point));
  });
}

Array asVector(Compiler &c, Value value) {
  return isa<VectorType>(value.getType())
             ? c.array(value)
             : splat(c.builder, c.scalar(value), {});
}

// It goes by the largest pieces that no element of either side cuts through.
void regroupBits(Builder &b, const Array &from, const Array &to) {
  unsigned piece = std::gcd(from.width, to.width);
  unsigned inSource = from.width / piece, inResult = to.width / piece;
  auto amount = [&](Reg pieces, unsigned width) {
    return b.resize(b.evaluate(Sum(pieces) * piece), width, false);
  };
  Reg bits = b.variable(to.width);
  eachElement(b, to.sizes, [&](Point at) {
    b.assign(bits, b.constant(to.width, 0));
    eachElement(b, b.index(inResult), [&](Point part) {
      Reg number = b.evaluate(Sum(at[0]) * inResult + part[0]);
      Reg taken = b.integer<ShrU>(
          elementAt(b, from, b.integer<DivU>(number, inSource)),
          amount(b.integer<RemU>(number, inSource), from.width));
      taken = b.resize(b.resize(taken, piece, false), to.width, false);
      b.assign(bits,
               b.integer<Or>(bits,
                             b.integer<Shl>(taken, amount(part[0], to.width))));
    });
    store(b, to, asSums(at), bits);
  });
}

namespace {

Regs sizesOfVector(Compiler &c, Value vector) {
  return c.sizes(cast<VectorType>(vector.getType()), {});
}

/// The vector with `size` of the elements along `axis`, every `step`-th from
/// `first`.
Array partAlong(Builder &b, Array vector, size_t axis, int64_t first, Reg size,
                int64_t step = 1) {
  Sum stride = vector.strides[axis];
  vector.offset = b.evaluate(stride * first + vector.offset);
  vector.sizes[axis] = size;
  vector.strides[axis] = b.evaluate(stride * step);
  return vector;
}

void broadcastVector(Compiler &c, vector::BroadcastOp op) {
  Array source = asVector(c, op.getSource()), result = source;
  result.sizes = sizesOfVector(c, op);
  result.strides.assign(result.sizes.size() - source.sizes.size(),
                        c.builder.index(0));
  for (auto [size, stride] : llvm::zip(source.sizes, source.strides))
    result.strides.push_back(size.constant() == 1 ? c.builder.index(0)
                                                  : stride);
  c.define(op, result);
}

void transposeVector(Compiler &c, vector::TransposeOp op) {
  Array source = c.array(op.getVector()), result = source;
  for (auto [axis, from] : llvm::enumerate(op.getPermutation())) {
    result.sizes[axis] = source.sizes[from];
    result.strides[axis] = source.strides[from];
  }
  c.define(op, result);
}

void castShape(Compiler &c, vector::ShapeCastOp op) {
  Builder &b = c.builder;
  Array result = inOneRow(b, c.array(op.getSource()));
  Reg step = result.strides.front();
  result.sizes = sizesOfVector(c, op);
  result.strides = denseStrides(b, result.sizes);
  for (Reg &stride : result.strides)
    stride = b.evaluate(b.multiply(stride, step));
  c.define(op, result);
}

void castBits(Compiler &c, vector::BitCastOp op) {
  if (widthOf(op) == widthOf(op.getSource()))
    return c.alias(op, op.getSource());
  Array from = inOneRow(c.builder, c.array(op.getSource()));
  regroupBits(c.builder, from, inOneRow(c.builder, c.defineVector(op)));
}

/// Where an `extract` or an `insert` works.
struct VectorPosition {
  VectorPosition(Compiler &c, const Array &vector,
                 ArrayRef<OpFoldResult> position) {
    Builder &b = c.builder;
    for (auto [index, size] : llvm::zip(c.indices(position), vector.sizes)) {
      if (index.range && index.range->least >= 0 &&
          index.range->greatest < *size.constant()) {
        indices.emplace_back(index);
        continue;
      }
      Reg isPast = b.integer<AtMostU>(size, index);
      isOutside = isOutside ? b.integer<Or>(*isOutside, isPast) : isPast;
      indices.emplace_back(b.select(isPast, b.index(0), index));
      site = b.site("out-of-bounds", "is given a position outside its vector");
    }
  }

  SmallVector<Sum, 4> followedBy(Point point) const {
    SmallVector<Sum, 4> all = indices;
    llvm::append_range(all, point);
    return all;
  }

  /// In bounds, whether or not the op's own are.
  SmallVector<Sum, 4> indices;
  /// None if they always are. The ops are pure, so the result is then poison.
  std::optional<Reg> isOutside;
  uint32_t site = 0;
};

void extractFromVector(Compiler &c, vector::ExtractOp op) {
  Builder &b = c.builder;
  Array source = c.array(op.getSource());
  VectorPosition position(c, source, op.getMixedPosition());
  // A vector of one element may stand for a scalar.
  auto type = dyn_cast<VectorType>(op.getType());
  size_t rank = source.sizes.size() - position.indices.size();
  if (type && rank == size_t(type.getRank()) && !position.isOutside)
    return c.define(op, inner(b, source, position.indices));
  defineElements(c, op, [&](Point point) {
    Reg element = load(b, source, position.followedBy(point.take_back(rank)));
    return position.isOutside
               ? b.poisonIf(element, *position.isOutside, position.site)
               : element;
  });
}

void insertInVector(Compiler &c, vector::InsertOp op) {
  Builder &b = c.builder;
  Array result = c.take(op.getDestMutable());
  VectorPosition position(c, result, op.getMixedPosition());
  if (Value value = op.getValueToStore(); isa<VectorType>(value.getType())) {
    Array part = c.array(value);
    eachElement(b, part.sizes, [&](Point point) {
      store(b, result, position.followedBy(point), elementAt(b, part, point));
    });
  } else {
    store(b, result, position.indices, c.scalar(value));
  }
  if (position.isOutside)
    b.branch(*position.isOutside,
             [&] { fill(b, result, b.poison(result.width, position.site)); });
  c.defineOwned(op, result);
}

SmallVector<int64_t> integersIn(ArrayAttr array) {
  return llvm::map_to_vector(array.getAsRange<IntegerAttr>(),
                             [](IntegerAttr each) { return each.getInt(); });
}

// The verifiers allow no stride but 1.

void extractStrided(Compiler &c, vector::ExtractStridedSliceOp op) {
  Array result = c.array(op.getSource());
  Regs sizes = sizesOfVector(c, op);
  for (auto [axis, first] : llvm::enumerate(integersIn(op.getOffsets())))
    result = partAlong(c.builder, result, axis, first, sizes[axis]);
  c.define(op, result);
}

void insertStrided(Compiler &c, vector::InsertStridedSliceOp op) {
  Builder &b = c.builder;
  Array result = c.take(op.getDestMutable());
  Array part = c.array(op.getValueToStore());
  SmallVector<int64_t> offsets = integersIn(op.getOffsets());
  size_t leading = offsets.size() - part.sizes.size();
  Array target = inner(
      b, result, SmallVector<Sum>(offsets.begin(), offsets.begin() + leading));
  for (auto [axis, size] : llvm::enumerate(part.sizes))
    target = partAlong(b, target, axis, offsets[leading + axis], size);
  copy(b, part, target);
  c.defineOwned(op, result);
}

/// The operand with at least one axis.
Array withAnAxis(Compiler &c, Value vector) {
  Array array = c.array(vector);
  return array.sizes.empty() ? inOneRow(c.builder, array) : array;
}

void shuffleVectors(Compiler &c, vector::ShuffleOp op) {
  Builder &b = c.builder;
  Array first = withAnAxis(c, op.getV1()), second = withAnAxis(c, op.getV2());
  Tensor choices(ElementType::integer(64, true), {std::ssize(op.getMask())});
  for (auto [at, choice] : llvm::enumerate(op.getMask()))
    choices.setWord(at, choice);
  Array table = constantArray(b, std::move(choices));
  Array result = c.defineVector(op);
  Reg split = first.sizes.front();
  eachElement(b, result.sizes.front(), [&](Point at) {
    Reg choice = b.agree(elementAt(b, table, at));
    auto takeFrom = [&](const Array &source, const Sum &index) {
      eachElement(b, ArrayRef(source.sizes).drop_front(), [&](Point rest) {
        SmallVector<Sum, 4> from{index}, to{at[0]};
        llvm::append_range(from, rest);
        llvm::append_range(to, rest);
        store(b, result, to, load(b, source, from));
      });
    };
    b.branch(
        b.integer<LessS>(choice, 0),
        [&] {
          fill(b, inner(b, result, asSums(at)),
               b.poison(result.width,
                        b.site("poison", "has -1 for that element")));
        },
        [&] {
          b.branch(
              b.integer<LessS>(choice, split), [&] { takeFrom(first, choice); },
              [&] { takeFrom(second, Sum(choice) - split); });
        });
  });
}

/// The even or the odd elements along the last axis.
Array everyOther(Builder &b, const Array &vector, bool isOdd) {
  return partAlong(b, vector, vector.sizes.size() - 1, isOdd,
                   b.index(*vector.sizes.back().constant() / 2), 2);
}

} // namespace

void addVectorShapeRules(Rules &rules) {
  rules.add<vector::BroadcastOp>(broadcastVector);
  rules.add<vector::TransposeOp>(transposeVector);
  rules.add<vector::ShapeCastOp>(castShape);
  rules.add<vector::BitCastOp>(castBits);
  rules.add<vector::ExtractOp>(extractFromVector);
  rules.add<vector::InsertOp>(insertInVector);
  rules.add<vector::ExtractStridedSliceOp>(extractStrided);
  rules.add<vector::InsertStridedSliceOp>(insertStrided);
  rules.add<vector::ShuffleOp>(shuffleVectors);
  rules.add<vector::InterleaveOp>([](Compiler &c, vector::InterleaveOp op) {
    Array result = c.defineVector(op);
    for (auto [isOdd, half] : llvm::enumerate(op->getOperands()))
      copy(c.builder, withAnAxis(c, half),
           everyOther(c.builder, result, isOdd));
  });
  rules.add<vector::DeinterleaveOp>([](Compiler &c, vector::DeinterleaveOp op) {
    for (auto [isOdd, half] : llvm::enumerate(op->getResults()))
      c.define(half, everyOther(c.builder, c.array(op.getSource()), isOdd));
  });
  rules.add<vector::FromElementsOp>([](Compiler &c, vector::FromElementsOp op) {
    Array row = inOneRow(c.builder, c.defineVector(op));
    for (auto [at, element] : llvm::enumerate(op.getElements()))
      store(c.builder, row, Sum(at), c.scalar(element));
  });
  rules.add<vector::ToElementsOp>([](Compiler &c, vector::ToElementsOp op) {
    Array row = inOneRow(c.builder, c.array(op.getSource()));
    for (auto [at, element] : llvm::enumerate(op.getElements()))
      c.define(element, load(c.builder, row, Sum(at)));
  });
  rules.add<vector::StepOp>([](Compiler &c, vector::StepOp op) {
    defineElements(c, op, [](Point point) { return point.front(); });
  });
}

} // namespace bittrue::interp
