// Buffers, their views, and scalar accesses through those.
#include "fuzz/dialects/Makers.h"

namespace bittrue::dialects {
namespace {

Shape stridesOf(const Type &type) {
  if (!type.strides.empty())
    return type.strides;
  Shape strides(type.rank(), 1);
  for (int64_t axis = type.rank() - 1; axis > 0; --axis)
    strides[axis - 1] = strides[axis] * type.shape[axis];
  return strides;
}

void addAccess(Writer &writer) {
  Value buffer = writer.operand(Kind::MemRef);
  Type element = buffer.type.scalar();
  std::vector<Value> place = writer.indices(buffer.type.shape);
  if (writer.dice.chance(45))
    writer.op(element, "memref.load $0[$1] : #0", {buffer, place});
  else if (writer.dice.chance(85) || !element.isInteger() ||
           element.width() < 8 || !llvm::has_single_bit(element.width()))
    writer.line("memref.store $0, $1[$2] : #1",
                {writer.matching(element), buffer, place});
  else
    writer.op(element, "memref.atomic_rmw $0 $1, $2[$3] : (#r, #2) -> #r",
              {writer.favourite("addi assign maxs maxu mins minu ori andi"),
               writer.matching(element), buffer, place});
}

void addSubview(Writer &writer) {
  Value buffer = writer.operand(Kind::MemRef);
  Slice slice(writer, buffer.type.shape);
  Type view = buffer.type;
  view.shape = slice.sizes;
  view.strides = stridesOf(buffer.type);
  for (auto [stride, offset, step] :
       llvm::zip(view.strides, slice.offsets, slice.steps)) {
    view.offset = offset == dynamicSize || view.offset == dynamicSize
                      ? dynamicSize
                      : view.offset + offset * stride;
    stride *= step;
  }
  if (auto *unit = llvm::find(view.shape, 1);
      unit != view.shape.end() && view.rank() > 1 && writer.dice.chance(50)) {
    view.strides = without(view.strides, unit - view.shape.begin());
    view.shape.erase(unit);
  }
  writer.op(view, "memref.subview $0$1 : #0 to #r", {buffer, slice.text});
}

void addTransposedView(Writer &writer) {
  Value buffer = writer.operand(Kind::MemRef, 2);
  Shape order = writer.drawOrder(buffer.type.rank());
  Type view = buffer.type;
  view.shape = permuted(view.shape, order);
  view.strides = permuted(stridesOf(buffer.type), order);
  std::string map = affineMap(view.rank(), order);
  writer.op(view, "memref.transpose $0 $1 : #0 to #r",
            {buffer, llvm::StringRef(map).split('<').second.drop_back()});
}

void addReshapedView(Writer &writer) { addReshape(writer, Kind::MemRef); }

/// Into a new buffer, or between a view and an argument of its own, so that
/// the two never overlap.
void addCopy(Writer &writer) {
  Value from = writer.operand(Kind::MemRef);
  Type plain = from.type.sized(from.type.shape);
  bool isLocal = writer.dice.chance(60);
  Value to = isLocal ? writer.aside(plain, "memref.$0() : #r",
                                    {writer.dice.oneOf({"alloc", "alloca"})})
                     : writer.argument(plain);
  if (!isLocal && writer.dice.chance(50))
    std::swap(from, to);
  writer.line("memref.copy $0, $1 : #0 to #1", {from, to});
  if (isLocal)
    writer.offer(to);
}

/// A buffer that is filled cell by cell, as `sroa` and `mem2reg` like it.
void addSlots(Writer &writer) {
  Type type{Kind::MemRef,
            {writer.dice.between(1, 3)},
            writer.dice.among(writer.elements)};
  Value buffer = writer.aside(type, "memref.alloca() : #r");
  for (int64_t cell = 0; cell < type.size(); ++cell)
    writer.line(
        "memref.store $0, $1[$2] : #1",
        {writer.matching(type.scalar()), buffer, writer.index(cell, cell)});
  writer.offer(buffer);
}

} // namespace

llvm::ArrayRef<Maker> memRefMakers() {
  static constexpr Maker makers[] = {
      {addAccess, 10}, {addSubview, 4}, {addTransposedView, 1},
      {addCopy, 2},    {addSlots, 1},   {addReshapedView, 2}};
  return makers;
}

} // namespace bittrue::dialects
