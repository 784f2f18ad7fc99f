// The slices, reshapes and contractions that several dialects share.
#include "fuzz/dialects/Makers.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue::dialects {

/// `[[0, 1], [2]]`: each of `rank` axes alone, but for `axis` and the next.
static std::string joinedAxes(int64_t rank, int64_t axis) {
  std::string text = "[[0";
  for (int64_t next = 1; next < rank; ++next)
    text += (next == axis + 1 ? ", " : "], [") + std::to_string(next);
  return text + "]]";
}

void addReshape(Writer &writer, Kind kind) {
  Value value = writer.operand(
      kind, 1, [](const Type &type) { return type.strides.empty(); });
  const char *dialect = kind == Kind::Tensor ? "tensor" : "memref";
  Shape shape = value.type.shape;
  int64_t rank = value.type.rank();
  if (rank > 2 || (rank == 2 && writer.dice.chance(60))) {
    int64_t axis = writer.dice.between(0, rank - 2);
    shape[axis + 1] *= shape[axis];
    writer.op(value.type.sized(without(shape, axis)),
              "$0.collapse_shape $1 $2 : #1 into #r",
              {dialect, value, joinedAxes(rank, axis)});
    return;
  }
  int64_t axis = writer.dice.between(0, rank - 1);
  int64_t factor = std::gcd(shape[axis], writer.dice.oneOf({2, 2, 3, 4}));
  shape[axis] /= factor;
  shape.insert(&shape[axis], factor);
  writer.op(value.type.sized(shape),
            "$0.expand_shape $1 $2 output_shape [$3] : #1 into #r",
            {dialect, value, joinedAxes(rank + 1, axis), shape});
}

Slice::Slice(Writer &writer, const Shape &whole) {
  std::vector<std::string> starts;
  for (int64_t size : whole) {
    int64_t step = steps.emplace_back(writer.dice.oneOf({1, 1, 1, 2}));
    int64_t most = (size - 1) / step + 1;
    sizes.push_back(writer.dice.chance(30) ? most
                                           : writer.dice.between(1, most));
    int64_t last = size - 1 - (sizes.back() - 1) * step;
    bool varies = writer.dice.chance(25);
    offsets.push_back(varies ? dynamicSize : writer.dice.between(0, last));
    starts.push_back(varies ? writer.index(0, last).name
                            : std::to_string(offsets.back()));
  }
  text = "[" + llvm::join(starts, ", ") + "] [" + Word(sizes).text + "] [" +
         Word(steps).text + "]";
}

Contraction::Contraction(Writer &writer) {
  Shape sizes, axes[3];
  std::vector<std::string> roles;
  // Which of left, right and result have the axis, as bits. The first is
  // summed.
  Shape owners = {0b011};
  for (int64_t kind : {0b101, 0b110, 0b111, 0b011})
    if (owners.size() < 4 && writer.dice.chance(kind % 4 == 3 ? 20 : 70))
      owners.push_back(kind);
  for (int64_t owner : permuted(owners, writer.drawOrder(std::ssize(owners)))) {
    for (int side = 0; side < 3; ++side)
      if (owner >> side & 1)
        axes[side].push_back(std::ssize(sizes));
    sizes.push_back(writer.dice.between(1, 3));
    roles.emplace_back(owner & 0b100 ? "\"parallel\"" : "\"reduction\"");
  }
  std::vector<std::string> each;
  for (Shape &side : axes) {
    side = permuted(side, writer.drawOrder(std::ssize(side)));
    each.push_back(affineMap(std::ssize(sizes), side));
  }
  left = permuted(sizes, axes[0]);
  right = permuted(sizes, axes[1]);
  result = permuted(sizes, axes[2]);
  maps = "indexing_maps = [" + llvm::join(each, ", ") + "]";
  iterators = "iterator_types = [" + llvm::join(roles, ", ") + "]";
}

} // namespace bittrue::dialects
