// The `tensor` dialect. A tensor is often read again after an op has made a
// changed copy of it, which is what bufferisation must get right.
#include "fuzz/dialects/Makers.h"

namespace bittrue::dialects {
namespace {

Value anyTensor(Writer &writer) { return writer.operand(Kind::Tensor); }

Value insertCell(Writer &writer, const Value &tensor) {
  return writer.op(tensor.type, "tensor.insert $0 into $1[$2] : #r",
                   {writer.matching(tensor.type.scalar()), tensor,
                    writer.indices(tensor.type.shape)});
}

void addCell(Writer &writer) {
  Value tensor = anyTensor(writer);
  if (writer.dice.chance(50))
    insertCell(writer, tensor);
  else
    writer.op(tensor.type.scalar(), "tensor.extract $0[$1] : #0",
              {tensor, writer.indices(tensor.type.shape)});
}

/// The slice's type, now and then without a size of 1.
Type typeOfSlice(Writer &writer, const Type &whole, const Slice &slice) {
  Shape shape = slice.sizes;
  if (auto *unit = llvm::find(shape, 1);
      unit != shape.end() && shape.size() > 1 && writer.dice.chance(50))
    shape.erase(unit);
  return whole.sized(shape);
}

Value extractSlice(Writer &writer, const Value &whole, const Slice &slice) {
  return writer.op(typeOfSlice(writer, whole.type, slice),
                   "tensor.extract_slice $0$1 : #0 to #r", {whole, slice.text});
}

/// Puts another tensor there, or the same part after a change.
Value insertSlice(Writer &writer, const Value &whole) {
  Slice slice(writer, whole.type.shape);
  Value part = writer.dice.chance(45)
                   ? overwrite(writer, extractSlice(writer, whole, slice))
                   : writer.matching(typeOfSlice(writer, whole.type, slice));
  return writer.op(whole.type, "tensor.insert_slice $0 into $1$2 : #0 into #r",
                   {part, whole, slice.text});
}

void addSlice(Writer &writer) {
  Value whole = anyTensor(writer);
  if (writer.dice.chance(50))
    insertSlice(writer, whole);
  else
    extractSlice(writer, whole, Slice(writer, whole.type.shape));
}

/// `^cell(%0: index, %1: index):`
std::vector<Value> openCellBlock(Writer &writer, int64_t rank) {
  std::vector<Value> place;
  std::string ports;
  while (std::ssize(place) < rank) {
    place.push_back(writer.declare({.element = "index"}));
    ports += (ports.empty() ? "" : ", ") + place.back().name + ": index";
  }
  writer.line("^cell($0):", {ports});
  return place;
}

void addPad(Writer &writer) {
  Value tensor = anyTensor(writer);
  Shape low, high, shape = tensor.type.shape;
  for (int64_t &size : shape)
    size += low.emplace_back(writer.dice.oneOf({0, 0, 1, 2})) +
            high.emplace_back(writer.dice.oneOf({0, 0, 1}));
  Value fill = writer.matching(tensor.type.scalar());
  Value result =
      writer.aside(tensor.type.sized(shape), "tensor.pad $0 low[$1] high[$2] {",
                   {tensor, low, high});
  openCellBlock(writer, tensor.type.rank());
  writer.line("  tensor.yield $0 : #0", {fill});
  writer.line("} : #0 to #1", {tensor, result});
  writer.offer(result);
}

void addGenerate(Writer &writer) {
  Type type{Kind::Tensor, writer.drawShape(1), writer.elements.front()};
  Value result = writer.aside(type, "tensor.generate {");
  std::vector<Value> place = openCellBlock(writer, type.rank());
  writer.region([&] {
    Value number = writer.aside(type.scalar(), "arith.index_cast $0 : #0 to #r",
                                {writer.dice.among(place)});
    writer.line("tensor.yield $0 : #0",
                {combine(writer, number, writer.matching(number.type))});
  });
  writer.line("} : #0", {result});
  writer.offer(result);
}

void addConcat(Writer &writer) {
  std::vector<Value> parts = {anyTensor(writer)};
  Type type = parts[0].type;
  int64_t axis = writer.dice.between(0, type.rank() - 1);
  for (int count = writer.dice.oneOf({1, 1, 2}); count > 0; --count) {
    Shape shape = parts[0].type.shape;
    if (writer.dice.chance(50))
      shape[axis] = writer.dice.between(1, 3);
    parts.push_back(writer.matching(type.sized(shape)));
    type.shape[axis] += shape[axis];
  }
  writer.op(type, "tensor.concat dim($0) $1 : (#1) -> #r", {axis, parts});
}

void addFromScalars(Writer &writer) {
  std::vector<Value> cells = {writer.operand(Kind::Scalar)};
  Type type = cells[0].type.as(Kind::Tensor, writer.drawShape(1, 2));
  bool isSplat = type.size() > 6 || writer.dice.chance(30);
  while (!isSplat && std::ssize(cells) < type.size())
    cells.push_back(writer.matching(type.scalar()));
  writer.op(type, "tensor.$0 $1 : #r",
            {isSplat ? "splat" : "from_elements", cells});
}

void addReshapedTensor(Writer &writer) { addReshape(writer, Kind::Tensor); }

} // namespace

Value overwrite(Writer &writer, const Value &tensor) {
  switch (writer.dice.weighted({2, 2, 3})) {
  case 0:
    return insertCell(writer, tensor);
  case 1:
    return insertSlice(writer, tensor);
  default:
    return mapInto(writer, tensor);
  }
}

llvm::ArrayRef<Maker> tensorMakers() {
  static constexpr Maker makers[] = {{addCell, 4},          {addSlice, 8},
                                     {addPad, 2},           {addConcat, 2},
                                     {addGenerate, 1},      {addFromScalars, 1},
                                     {addReshapedTensor, 4}};
  return makers;
}

} // namespace bittrue::dialects
