// The ops of the `vector` dialect that touch no memory.
#include "fuzz/dialects/Makers.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue::dialects {
namespace {

Value anyVector(Writer &writer, int64_t leastRank = 1) {
  return writer.operand(Kind::Vector, leastRank);
}

void addBroadcast(Writer &writer) {
  Value value =
      writer.operand(writer.dice.chance(35) ? Kind::Scalar : Kind::Vector);
  Shape shape = value.type.shape;
  for (int64_t &size : shape)
    size = size == 1 ? writer.dice.between(1, 3) : size;
  while (shape.empty() || (shape.size() < 3 && writer.dice.chance(50)))
    shape.insert(shape.begin(), writer.dice.between(1, 4));
  writer.op(value.type.as(Kind::Vector, shape),
            "vector.broadcast $0 : #0 to #r", {value});
}

void addExtractOrInsert(Writer &writer) {
  Value whole = anyVector(writer);
  Shape rest = whole.type.shape;
  std::vector<std::string> position;
  do {
    int64_t last = rest.front() - 1;
    rest = without(rest, 0);
    // MLIR lowers a position that varies only on the last axis.
    position.push_back(rest.empty() && writer.dice.chance(30)
                           ? writer.index(0, last).name
                           : std::to_string(writer.dice.between(0, last)));
  } while (!rest.empty() && writer.dice.chance(60));
  Type part = whole.type.sized(rest);
  if (writer.dice.chance(55))
    writer.op(part, "vector.extract $0[$1] : #r from #0",
              {whole, llvm::join(position, ", ")});
  else
    writer.op(whole.type, "vector.insert $0, $1[$2] : #0 into #r",
              {writer.matching(part), whole, llvm::join(position, ", ")});
}

void addStridedSlice(Writer &writer) {
  Value whole = anyVector(writer);
  Shape offsets, sizes;
  for (int64_t size : whole.type.shape) {
    sizes.push_back(writer.dice.between(1, size));
    offsets.push_back(writer.dice.between(0, size - sizes.back()));
  }
  if (writer.dice.chance(45)) {
    while (sizes.size() > 1 && writer.dice.chance(30))
      sizes = without(sizes, 0);
    writer.op(whole.type,
              "vector.insert_strided_slice $0, $1 {offsets = [$2], strides = "
              "[$3]} : #0 into #r",
              {writer.matching(whole.type.sized(sizes)), whole, offsets,
               Shape(sizes.size(), 1)});
    return;
  }
  size_t count = writer.dice.between(1, whole.type.rank());
  offsets.resize(count);
  sizes.resize(count);
  Shape shape = whole.type.shape;
  llvm::copy(sizes, shape.begin());
  writer.op(whole.type.sized(shape),
            "vector.extract_strided_slice $0 {offsets = [$1], sizes = [$2], "
            "strides = [$3]} : #0 to #r",
            {whole, offsets, sizes, Shape(count, 1)});
}

void addShapeCast(Writer &writer) {
  Value value = anyVector(writer);
  Shape shape(writer.dice.between(1, 3), 1);
  for (int64_t left = value.type.size(), factor = 2; left > 1; ++factor)
    for (; left % factor == 0; left /= factor)
      writer.dice.among(shape) *= factor;
  writer.op(value.type.sized(shape), "vector.shape_cast $0 : #0 to #r",
            {value});
}

void addTranspose(Writer &writer) {
  Value value = anyVector(writer, 2);
  Shape order = writer.drawOrder(value.type.rank());
  writer.op(value.type.sized(permuted(value.type.shape, order)),
            "vector.transpose $0, [$1] : #0 to #r", {value, order});
}

void addShuffle(Writer &writer) {
  Value first = anyVector(writer);
  Shape shape = first.type.shape;
  if (writer.dice.chance(40))
    shape[0] = writer.dice.between(1, 4);
  Value second = writer.matching(first.type.sized(shape));
  Shape picks(writer.dice.between(1, 5));
  for (int64_t &pick : picks)
    pick = writer.dice.between(0, first.type.shape[0] + shape[0] - 1);
  shape[0] = std::ssize(picks);
  writer.op(first.type.sized(shape), "vector.shuffle $0, $1 [$2] : #0, #1",
            {first, second, picks});
}

void addInterleaving(Writer &writer) {
  Value value = anyVector(writer);
  Shape shape = value.type.shape;
  if (shape.back() % 2 != 0 || writer.dice.chance(40)) {
    shape.back() *= 2;
    writer.op(value.type.sized(shape), "vector.interleave $0, $1 : #0 -> #r",
              {value, writer.matching(value.type)});
    return;
  }
  shape.back() /= 2;
  Value even = writer.declare(value.type.sized(shape));
  Value odd = writer.declare(even.type);
  writer.line("$0, $1 = vector.deinterleave $2 : #2 -> #0", {even, odd, value});
  writer.offer(even);
  writer.offer(odd);
}

void addBitcast(Writer &writer) {
  Value value = writer.integers(Kind::Vector);
  Shape shape = value.type.shape;
  int64_t bits = shape.back() * value.type.width();
  int64_t width = writer.dice.oneOf({4, 8, 8, 16, 32, 64});
  if (bits % width != 0 || bits / width > 16)
    width = value.type.width();
  shape.back() = bits / width;
  writer.op(value.type.sized(shape).of("i" + std::to_string(width)),
            "vector.bitcast $0 : #0 to #r", {value});
}

void addElements(Writer &writer) {
  Value value = writer.operand(
      Kind::Vector, 1, [](const Type &type) { return type.size() <= 8; });
  std::vector<Value> parts, picked;
  while (std::ssize(parts) < value.type.size())
    parts.push_back(writer.declare(value.type.scalar()));
  writer.line("$0 = vector.to_elements $1 : #1", {parts, value});
  Type type = value.type.sized(writer.drawShape(1, 2));
  size_t next = writer.dice.below(parts.size());
  bool isRun = writer.dice.chance(50);
  while (std::ssize(picked) < type.size())
    picked.push_back(isRun ? parts[next++ % parts.size()]
                           : writer.dice.among(parts));
  writer.op(type, "vector.from_elements $0 : #r", {picked});
}

void addStep(Writer &writer) {
  Type type{Kind::Vector, writer.drawShape(1, 1), "index"};
  Value step = writer.op(type, "vector.step : #r");
  Value bound = writer.constant(type, writer.dice.between(-1, type.size() + 1));
  bool swaps = writer.dice.chance(30);
  writer.op(type.of("i1"), "arith.cmpi $0, $1, $2 : #1",
            {writer.favourite("ult ule ugt uge slt sge eq ne"),
             swaps ? bound : step, swaps ? step : bound});
}

void addMask(Writer &writer) {
  Value yes = anyVector(writer);
  Value mask = writer.offer(drawMask(writer, yes.type.shape));
  if (writer.dice.chance(40))
    writer.op(yes.type, "arith.select $0, $1, $2 : #0, #r",
              {mask, yes, writer.matching(yes.type)});
}

/// The op, now and then under a `vector.mask` of that shape.
void addMaskable(Writer &writer, const Type &result, const std::string &format,
                 std::vector<Word> words, const Shape &lanes) {
  if (writer.dice.chance(70)) {
    writer.op(result, format, words);
    return;
  }
  std::string mask = std::to_string(words.size());
  words.emplace_back(drawMask(writer, lanes));
  writer.op(result,
            "vector.mask $" + mask + " { " + format + " } : #" + mask +
                " -> #r",
            words);
}

void addReduction(Writer &writer) {
  Value value = anyVector(writer);
  const Type &type = value.type;
  llvm::StringRef kind = drawCombiningKind(writer, type);
  if (type.rank() == 1 && writer.dice.chance(70)) {
    std::vector<Value> operands = {value};
    if (writer.dice.chance(50))
      operands.push_back(writer.matching(type.scalar()));
    return addMaskable(writer, type.scalar(),
                       "vector.reduction <$0>, $1 : #2 into #r",
                       {kind, operands, value}, type.shape);
  }
  Shape axes, kept;
  int64_t sure = writer.dice.between(0, type.rank() - 1);
  for (auto [axis, size] : llvm::enumerate(type.shape))
    if (std::cmp_equal(axis, sure) || writer.dice.chance(30))
      axes.push_back(static_cast<int64_t>(axis));
    else
      kept.push_back(size);
  addMaskable(writer, type.sized(kept),
              "vector.multi_reduction <$0>, $1, $2 [$3] : #1 to #r",
              {kind, value, writer.matching(type.sized(kept)), axes},
              type.shape);
}

void addScan(Writer &writer) {
  Value value = writer.integers(Kind::Vector, 2);
  int64_t axis = writer.dice.between(0, value.type.rank() - 1);
  Value start =
      writer.matching(value.type.sized(without(value.type.shape, axis)));
  Value all = writer.declare(value.type), last = writer.declare(start.type);
  writer.line("$0, $1 = vector.scan <$2>, $3, $4 {inclusive = $5, "
              "reduction_dim = $6 : i64} : #3, #4",
              {all, last, drawCombiningKind(writer, value.type), value, start,
               writer.dice.oneOf({"true", "false"}), axis});
  writer.offer(all);
}

void addContract(Writer &writer) {
  Contraction form(writer);
  Type type{Kind::Vector, {}, writer.elements.front()};
  writer.op(type.sized(form.result),
            "vector.contract {$0, $1, kind = #vector.kind<$2>} $3, $4, $5 : "
            "#3, #4 into #r",
            {form.maps, form.iterators,
             writer.dice.chance(80) ? "add" : drawCombiningKind(writer, type),
             writer.matching(type.sized(form.left)),
             writer.matching(type.sized(form.right)),
             writer.matching(type.sized(form.result))});
}

void addOuterProduct(Writer &writer) {
  Value left = writer.operand(Kind::Vector, 1, [](const Type &type) {
    return type.rank() == 1 && type.isInteger();
  });
  Shape columns(writer.dice.chance(75), writer.dice.between(1, 4));
  Value right = writer.matching(left.type.sized(columns));
  columns.insert(columns.begin(), left.type.size());
  Type result = left.type.sized(columns);
  addMaskable(
      writer, result,
      "vector.outerproduct $0, $1, $2 {kind = #vector.kind<$3>} : "
      "#0, #1",
      {left, right, writer.matching(result), drawCombiningKind(writer, result)},
      result.shape);
}

} // namespace

Value drawMask(Writer &writer, const Shape &shape) {
  Type type{Kind::Vector, shape, "i1"};
  if (writer.dice.chance(30))
    return writer.matching(type);
  if (writer.dice.chance(55)) {
    std::vector<Value> ends;
    for (int64_t size : shape)
      ends.push_back(writer.index(writer.dice.oneOf({1, 1, -1}), size + 1));
    return writer.aside(type, "vector.create_mask $0 : #r", {ends});
  }
  bool isEmpty = writer.dice.chance(10);
  Shape ends;
  for (int64_t size : shape)
    ends.push_back(isEmpty ? 0 : writer.dice.between(1, size));
  return writer.aside(type, "vector.constant_mask [$0] : #r", {ends});
}

llvm::StringRef drawCombiningKind(Writer &writer, const Type &type) {
  return writer.favourite(
      type.isFloat() ? "minimumf maximumf"
                     : "add add mul minsi minui maxsi maxui and or xor");
}

llvm::ArrayRef<Maker> vectorMakers() {
  static constexpr Maker makers[] = {
      {addBroadcast, 4},    {addExtractOrInsert, 6},
      {addStridedSlice, 5}, {addShapeCast, 4},
      {addTranspose, 4},    {addShuffle, 2},
      {addBitcast, 2},      {addInterleaving, 1},
      {addElements, 2},     {addStep, 1},
      {addMask, 3},         {addReduction, 4},
      {addScan, 1},         {addContract, 2},
      {addOuterProduct, 1}};
  return makers;
}

} // namespace bittrue::dialects
