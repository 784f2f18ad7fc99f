// The ops that move vectors to and from memrefs and tensors.
#include "fuzz/dialects/Makers.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue::dialects {
namespace {

/// A memref whose rows are contiguous.
Value rowBuffer(Writer &writer) {
  return writer.operand(Kind::MemRef, 1, [](const Type &type) {
    return type.strides.empty() || type.strides.back() == 1;
  });
}

/// A vector that fits into a row of a buffer, and where it starts.
struct Window {
  Window(Writer &writer, const Type &buffer) {
    Shape room = buffer.shape;
    type = buffer.as(Kind::Vector, {writer.dice.between(1, room.back())});
    room.back() -= type.size() - 1;
    start = writer.indices(room);
  }

  Type type;
  std::vector<Value> start;
};

void addLoadOrStore(Writer &writer) {
  Value buffer = rowBuffer(writer);
  Window window(writer, buffer.type);
  if (writer.dice.chance(50))
    writer.op(window.type, "vector.load $0[$1] : #0, #r",
              {buffer, window.start});
  else
    writer.line("vector.store $0, $1[$2] : #1, #0",
                {writer.matching(window.type), buffer, window.start});
}

void addMaskedAccess(Writer &writer) {
  Value buffer = rowBuffer(writer);
  Window window(writer, buffer.type);
  std::vector<Word> words = {buffer, window.start,
                             drawMask(writer, window.type.shape),
                             writer.matching(window.type)};
  if (writer.dice.chance(50)) {
    words.emplace_back(writer.dice.oneOf({"maskedload", "expandload"}));
    writer.op(window.type, "vector.$4 $0[$1], $2, $3 : #0, #2, #3 into #r",
              words);
  } else {
    words.emplace_back(writer.dice.oneOf({"maskedstore", "compressstore"}));
    writer.line("vector.$4 $0[$1], $2, $3 : #0, #2, #3", words);
  }
}

/// The offsets differ, so that the order of a scatter's lanes does not matter.
void addGatherOrScatter(Writer &writer) {
  Value buffer = rowBuffer(writer);
  Window window(writer, buffer.type);
  Shape order = writer.drawOrder(window.type.size());
  if (writer.dice.chance(30))
    llvm::sort(order);
  order.resize(writer.dice.between(1, std::ssize(order)));
  Type type = window.type.sized({std::ssize(order)});
  Value offsets = writer.aside(type.of(writer.dice.oneOf({"index", "i32"})),
                               "arith.constant dense<[$0]> : #r", {order});
  std::vector<Word> words = {buffer, window.start, offsets,
                             drawMask(writer, type.shape),
                             writer.matching(type)};
  if (writer.dice.chance(50))
    writer.op(type,
              "vector.gather $0[$1] [$2], $3, $4 : #0, #2, #3, #4 into #r",
              words);
  else
    writer.line("vector.scatter $0[$1] [$2], $3, $4 : #0, #2, #3, #4", words);
}

/// A transfer's vector, start, mask and attributes.
struct Transfer {
  Transfer(Writer &writer, const Type &source, bool reads) {
    generator::Dice &dice = writer.dice;
    Shape axes = writer.drawOrder(source.rank());
    if (dice.chance(60))
      llvm::sort(axes);
    axes.erase(axes.begin(), axes.begin() + dice.between(0, source.rank() - 1));
    if (reads && axes.size() < 3 && dice.chance(20))
      axes.insert(axes.begin() + dice.between(0, std::ssize(axes)), -1);
    Shape lanes, room = source.shape, masked(source.rank(), 0);
    std::vector<std::string> inBounds;
    for (int64_t axis : axes) {
      bool fits = axis < 0 || dice.chance(60);
      int64_t most = fits && axis >= 0 ? room[axis] : 4;
      lanes.push_back(dice.chance(40) ? most : dice.between(1, most));
      inBounds.emplace_back(fits ? "true" : "false");
      if (axis < 0)
        continue;
      masked[axis] = lanes.back();
      room[axis] -= fits ? lanes.back() - 1 : 0;
    }
    type = source.as(Kind::Vector, lanes);
    start = writer.indices(room);
    llvm::erase(masked, 0);
    if (dice.chance(25))
      mask = ", " + drawMask(writer, masked).name;
    attributes = "{in_bounds = [" + llvm::join(inBounds, ", ") +
                 "], permutation_map = " + affineMap(source.rank(), axes) + "}";
  }

  Type type;
  std::vector<Value> start;
  std::string mask, attributes;
};

void addRead(Writer &writer, const Value &source, const Transfer &transfer) {
  writer.op(transfer.type, "vector.transfer_read $0[$1], $2$3 $4 : #0, #r",
            {source, transfer.start, writer.matching(source.type.scalar()),
             transfer.mask, transfer.attributes});
}

Value addWrite(Writer &writer, const Value &target, const Transfer &transfer) {
  const char *format = "vector.transfer_write $0, $1[$2]$3 $4 : #0, #1";
  std::vector<Word> words = {writer.matching(transfer.type), target,
                             transfer.start, transfer.mask,
                             transfer.attributes};
  if (target.type.kind == Kind::Tensor)
    return writer.op(target.type, format, words);
  writer.line(format, words);
  return target;
}

/// One transfer, or several at one place, which folders look for.
template <Kind kind>
void addTransfers(Writer &writer) {
  Value source = writer.operand(kind);
  bool reads = writer.dice.chance(45);
  Transfer transfer(writer, source.type, reads);
  if (reads)
    return addRead(writer, source, transfer);
  if (writer.dice.chance(25))
    addRead(writer, source, transfer);
  do {
    source = addWrite(writer, source, transfer);
    if (writer.dice.chance(30))
      transfer.mask.clear();
  } while (writer.dice.chance(20));
  if (writer.dice.chance(40))
    addRead(writer, source, transfer);
}

} // namespace

llvm::ArrayRef<Maker> accessMakers() {
  static constexpr Maker makers[] = {{addLoadOrStore, 3},
                                     {addMaskedAccess, 2},
                                     {addGatherOrScatter, 2},
                                     {addTransfers<Kind::MemRef>, 6},
                                     {addTransfers<Kind::Tensor>, 3}};
  return makers;
}

} // namespace bittrue::dialects
