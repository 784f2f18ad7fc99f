#include "interp/compile/Array.h"

#include "interp/compile/Indices.h"
#include "interp/machine/Guards.h"

namespace bittrue::interp {

using namespace semantics;

Regs denseStrides(Builder &builder, llvm::ArrayRef<Reg> sizes) {
  Regs strides(sizes.size(), builder.index(1));
  for (size_t axis = sizes.size(); axis > 1; --axis)
    strides[axis - 2] =
        builder.evaluate(builder.multiply(strides[axis - 1], sizes[axis - 1]));
  return strides;
}

Reg elementCount(Builder &builder, llvm::ArrayRef<Reg> sizes) {
  Sum count = 1;
  for (const Reg &size : sizes)
    count = exactMultiply(builder, count, size);
  return exactValue(builder, count);
}

static Array denseArray(Builder &builder, llvm::ArrayRef<Reg> sizes,
                        unsigned width) {
  return {builder.handle(), builder.index(0), Regs(sizes),
          denseStrides(builder, sizes), width};
}

Reg checkedSize(Builder &builder, Reg size) {
  size = builder.agree(size);
  if (!size.range || size.range->least < 0)
    builder.require(builder.integer<AtMostS>(builder.index(0), size),
                    "negative-size", "is given a negative size");
  return size;
}

/// A size that is not constant counts as 1.
static uint64_t leastCells(const Array &array) {
  uint64_t cells = 1;
  for (Reg size : array.sizes)
    cells = llvm::SaturatingMultiply<uint64_t>(
        cells, std::max<int64_t>(size.constant().value_or(1), 0));
  return cells;
}

Array allocate(Builder &builder, llvm::ArrayRef<Reg> sizes, unsigned width,
               bool isPrivate) {
  Array array = denseArray(
      builder,
      llvm::map_to_vector(sizes,
                          [&](Reg size) { return checkedSize(builder, size); }),
      width);
  builder.expectSteps(leastCells(array) / cellsPerAllocationStep);
  builder.emit({.run = handlers::allocate(),
                .result = array.buffer.offset,
                .a = elementCount(builder, array.sizes).offset,
                .width = width,
                .site = builder.site(),
                .k = {isPrivate}});
  return array;
}

Array globalArray(Builder &builder, size_t index) {
  const Tensor &contents = builder.program.globals[index].contents;
  Array array = denseArray(
      builder,
      llvm::map_to_vector(contents.shape(),
                          [&](int64_t size) { return builder.index(size); }),
      contents.type().width);
  builder.emit({.run = handlers::global(),
                .result = array.buffer.offset,
                .site = builder.site(),
                .k = {static_cast<int64_t>(index)}});
  return array;
}

size_t addConstant(Builder &builder, Tensor contents) {
  builder.program.globals.push_back({std::move(contents), /*isConstant=*/true});
  return builder.program.globals.size() - 1;
}

Array constantArray(Builder &builder, Tensor contents) {
  return globalArray(builder, addConstant(builder, std::move(contents)));
}

Array asBytes(Builder &builder, const Array &array) {
  int64_t count = array.width / 8;
  Array bytes = array;
  bytes.firstByte.reset();
  bytes.width = 8;
  bytes.offset = builder.evaluate(Sum(array.offset) * count + *array.firstByte);
  for (Reg &stride : bytes.strides)
    stride = builder.evaluate(Sum(stride) * count);
  bytes.sizes.push_back(builder.index(count));
  bytes.strides.push_back(builder.index(1));
  return bytes;
}

/// Calls `visit` with the indices and the lowest bit of each byte of a cell.
static void
eachByte(const Array &array, llvm::ArrayRef<Sum> indices,
         llvm::function_ref<void(llvm::ArrayRef<Sum>, unsigned)> visit) {
  llvm::SmallVector<Sum, 4> at(indices);
  at.emplace_back();
  for (unsigned bit = 0; bit < array.width; bit += 8) {
    at.back() = bit / 8;
    visit(at, bit);
  }
}

/// Checks `index` against the axis, unless its range shows it in bounds.
static Sum checkedIndex(Builder &builder, const Array &array, size_t axis,
                        const Sum &index) {
  const Reg &size = array.sizes[axis];
  std::optional<Range> range = index.range();
  if (range && size.range && range->least >= 0 &&
      range->greatest < size.range->least)
    return index;
  auto check = [&](const Sum &sum) {
    Reg value = builder.evaluate(sum);
    builder.emit({.run = handlers::checkIndex(value.isVarying),
                  .a = value.offset,
                  .b = size.offset,
                  .site = builder.site("", array.name),
                  .k = {static_cast<int64_t>(axis)}});
    return value;
  };
  if (int64_t step = builder.laneStepOf(index))
    check(index + Sum(builder.strip->lastLane) * step);
  return check(index);
}

namespace {

/// The fields of an instruction that name a cell.
struct Address {
  Instr instr;
  bool isVarying;
};

} // namespace

static Address addressIn(Builder &builder, const Array &array,
                         llvm::ArrayRef<Sum> indices) {
  Sum cell = array.offset;
  for (auto [axis, index] : llvm::enumerate(indices))
    cell = cell + builder.multiply(checkedIndex(builder, array, axis, index),
                                   array.strides[axis]);
  Instr instr{.a = array.buffer.offset,
              .width = array.width,
              .site = builder.site("unwritten-read", array.name)};
  if (cell.isVarying()) {
    instr.b = builder.evaluate(cell).offset;
    return {instr, true};
  }

  instr.k[3] = builder.laneStepOf(cell);
  if (cell.terms.size() > 2) {
    auto last = cell.terms.pop_back_val();
    cell = builder.evaluate(cell);
    cell.terms.push_back(last);
  }
  cell.terms.resize(2, {builder.index(0), 0});
  instr.b = cell.terms[0].first.offset;
  instr.c = cell.terms[1].first.offset;
  instr.k[0] = cell.constant;
  instr.k[1] = cell.terms[0].second;
  instr.k[2] = cell.terms[1].second;
  return {instr, false};
}

static void emitTouch(Builder &builder, const Array &array, Instr instr,
                      Handler handler, Use use) {
  instr.run = handler;
  instr.width = llvm::to_underlying(use);
  instr.k[3] = addLayout(builder, array);
  builder.emit(instr);
}

void touch(Builder &builder, const Array &array, llvm::ArrayRef<Sum> indices,
           Use use) {
  if (!array.isWatched)
    return;
  auto [instr, isVarying] = addressIn(builder, array, indices);
  emitTouch(builder, array, instr, handlers::touch(isVarying), use);
}

void touchAll(Builder &builder, const Array &array, Use use) {
  if (array.isWatched && array.firstByte)
    touchAll(builder, asBytes(builder, array), use);
  else if (array.isWatched)
    emitTouch(builder, array, {.site = builder.site("", array.name)},
              handlers::touchAll(), use);
}

ParallelScope::ParallelScope(Builder &builder, bool isWatched,
                             llvm::StringRef part)
    : builder(builder), isWatched(isWatched) {
  if (isWatched)
    builder.emit(
        {.run = handlers::openParallel(), .site = builder.site("", part)});
}

ParallelScope::~ParallelScope() {
  if (isWatched)
    builder.emit({.run = handlers::closeParallel()});
}

void ParallelScope::beginIteration(llvm::ArrayRef<Reg> counters) {
  if (isWatched)
    builder.emit(
        {.run = handlers::beginIteration(), .k = {builder.list(counters)}});
}

static Reg access(Builder &builder, const Array &array,
                  llvm::ArrayRef<Sum> indices, Reg value, bool writes) {
  auto [instr, isVarying] = addressIn(builder, array, indices);
  if (array.isWatched)
    emitTouch(builder, array, instr, handlers::touch(isVarying),
              writes ? Use::Write : Use::Read);
  if (builder.strip) {
    builder.program.isSpoilt |=
        isVarying || array.isWatched || (writes && !instr.k[3]);
    // All lanes read one cell.
    if (!instr.k[3])
      value = builder.fresh(array.width, /*isVarying=*/false);
  }
  instr.result = value.offset;
  if (builder.strip && instr.k[3])
    instr.run = handlers::accessStrip(array.width, writes);
  else if (isVarying)
    instr.run = writes ? handlers::scatter() : handlers::gather();
  else
    instr.run = (writes ? handlers::store : handlers::load)(
        array.width, builder.program.lanes > 1);
  builder.emit(instr);
  if (!writes && !isVarying)
    value = builder.recastable(value);
  if (array.isStream)
    emitTouch(builder, array, instr, handlers::useMemoryStream(),
              writes ? Use::Write : Use::Read);
  return value;
}

Reg load(Builder &builder, const Array &array, llvm::ArrayRef<Sum> indices) {
  if (array.firstByte) {
    Array bytes = asBytes(builder, array);
    Reg value = builder.constant(array.width, 0);
    eachByte(array, indices, [&](llvm::ArrayRef<Sum> at, unsigned bit) {
      Reg byte = builder.resize(load(builder, bytes, at), array.width, false);
      value = builder.integer<Or>(value, builder.integer<Shl>(byte, bit));
    });
    return value;
  }
  return access(builder, array, indices, builder.variable(array.width),
                /*writes=*/false);
}

void store(Builder &builder, const Array &array, llvm::ArrayRef<Sum> indices,
           Reg value) {
  if (array.firstByte) {
    Array bytes = asBytes(builder, array);
    return eachByte(array, indices, [&](llvm::ArrayRef<Sum> at, unsigned bit) {
      store(builder, bytes, at,
            builder.resize(builder.integer<ShrU>(value, bit), 8, false));
    });
  }
  access(builder, array, indices, builder.spread(value), /*writes=*/true);
}

void fill(Builder &builder, const Array &array, Reg value) {
  value = builder.spread(value);
  builder.loopOver(array.sizes, [&](llvm::ArrayRef<Reg> point) {
    store(builder, array, asSums(point), value);
  });
}

int64_t addLayout(Builder &builder, const Array &array, ElementType type) {
  auto offsets = [](const Regs &regs) {
    return llvm::map_to_vector<4>(regs, [](Reg reg) { return reg.offset; });
  };
  builder.program.layouts.push_back({array.buffer.offset, array.offset.offset,
                                     offsets(array.sizes),
                                     offsets(array.strides), type});
  return std::ssize(builder.program.layouts) - 1;
}

void copy(Builder &builder, const Array &from, const Array &to) {
  if (from.firstByte && to.firstByte)
    return copy(builder, asBytes(builder, from), asBytes(builder, to));
  if (from.isStream || to.isStream || from.firstByte || to.firstByte) {
    requireSameSizes(builder, from, to);
    return builder.loopOver(from.sizes, [&](llvm::ArrayRef<Reg> point) {
      store(builder, to, asSums(point), load(builder, from, asSums(point)));
    });
  }
  builder.expectSteps(leastCells(from));
  builder.emit({.run = handlers::copy(),
                .site = builder.site("", to.name),
                .k = {addLayout(builder, from), addLayout(builder, to)}});
  touchAll(builder, from, Use::Read);
  touchAll(builder, to, Use::Write);
}

void forget(Builder &builder, const Array &array) {
  if (array.firstByte)
    return forget(builder, asBytes(builder, array));
  builder.expectSteps(leastCells(array));
  builder.emit({.run = handlers::forget(),
                .site = builder.site("", array.name),
                .k = {addLayout(builder, array)}});
}

Array clone(Builder &builder, const Array &array) {
  Array result = allocate(builder, array.sizes, array.width);
  result.name = array.name;
  copy(builder, array, result);
  return result;
}

Array box(Builder &builder, Reg value) {
  Array array = allocate(builder, {}, value.width);
  store(builder, array, {}, value);
  return array;
}

Array splat(Builder &builder, Reg value, llvm::ArrayRef<Reg> sizes) {
  Array array = allocate(builder, {}, value.width, /*isPrivate=*/true);
  store(builder, array, {}, value);
  array.sizes = Regs(sizes);
  array.strides.assign(sizes.size(), builder.index(0));
  return array;
}

Array privateClone(Builder &builder, const Array &array) {
  Array result =
      allocate(builder, array.sizes, array.width, /*isPrivate=*/true);
  result.name = array.name;
  copy(builder, array, result);
  return result;
}

Array inOneRow(Builder &builder, const Array &vector) {
  bool isRowMajor =
      llvm::equal(vector.strides, denseStrides(builder, vector.sizes),
                  [](Reg a, Reg b) { return a.constant() == b.constant(); });
  if (vector.sizes.size() == 1)
    return vector;
  Array row = isRowMajor ? vector : privateClone(builder, vector);
  row.sizes = {elementCount(builder, vector.sizes)};
  row.strides = {builder.index(1)};
  return row;
}

Array inner(Builder &builder, const Array &array, llvm::ArrayRef<Sum> indices) {
  Sum offset = array.offset;
  for (auto [axis, index] : llvm::enumerate(indices))
    offset =
        offset + builder.multiply(checkedIndex(builder, array, axis, index),
                                  array.strides[axis]);
  Array part = array;
  part.offset = builder.agree(builder.evaluate(offset));
  part.sizes = Regs(llvm::drop_begin(array.sizes, indices.size()));
  part.strides = Regs(llvm::drop_begin(array.strides, indices.size()));
  return part;
}

Array slice(Builder &builder, const Array &array, llvm::ArrayRef<Reg> offsets,
            llvm::ArrayRef<Reg> sizes, llvm::ArrayRef<Reg> steps) {
  Array window = array;
  Sum offset = array.offset;
  for (size_t axis = 0; axis < offsets.size(); ++axis) {
    Reg first = builder.agree(offsets[axis]), step = builder.agree(steps[axis]);
    Reg size = window.sizes[axis] = checkedSize(builder, sizes[axis]);
    builder.branch(builder.integer<NotEqual>(size, 0), [&] {
      checkedIndex(builder, array, axis, first);
      Sum last =
          exactAdd(builder, exactMultiply(builder, Sum(size) - 1, step), first);
      checkedIndex(builder, array, axis, checkedSum(builder, last));
    });
    offset = offset + builder.multiply(first, array.strides[axis]);
    window.strides[axis] =
        builder.evaluate(builder.multiply(step, array.strides[axis]));
  }
  window.offset = builder.evaluate(offset);
  return window;
}

Array reshape(Builder &builder, const Array &array, llvm::ArrayRef<Reg> sizes) {
  Array result = array;
  result.sizes = llvm::map_to_vector<4>(
      sizes, [&](Reg size) { return checkedSize(builder, size); });
  result.strides = denseStrides(builder, result.sizes);
  requireEqual(builder, elementCount(builder, array.sizes),
               elementCount(builder, result.sizes),
               "changes the number of elements");
  return result;
}

void requireEqual(Builder &builder, Reg a, Reg b, const llvm::Twine &text) {
  if (!a.constant() || a.constant() != b.constant())
    builder.require(builder.integer<Equal>(a, b), "shape-mismatch", text);
}

void requireSameSizes(Builder &builder, const Array &a, const Array &b) {
  for (auto [first, second] : llvm::zip(a.sizes, b.sizes))
    if (first.offset != second.offset)
      requireEqual(builder, first, second, "has operands whose sizes differ");
}

} // namespace bittrue::interp
