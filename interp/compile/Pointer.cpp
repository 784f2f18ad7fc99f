#include "interp/compile/Pointer.h"

#include "interp/machine/Bytes.h"
#include "interp/machine/Objects.h"

namespace bittrue::interp {

using namespace semantics;

Pointer globalPointer(Builder &builder, size_t index) {
  return {builder.index(firstObject + index), builder.index(0)};
}

Pointer advanced(Builder &builder, Pointer pointer, const Sum &bytes) {
  return {pointer.object, builder.evaluate(bytes + pointer.offset)};
}

Pointer advancedWithin(Builder &builder, Pointer pointer, Reg index,
                       int64_t stride, bool isForward) {
  if (index.constant() == 0 || stride == 0)
    return pointer;
  builder.settle(index);
  bool isVarying = pointer.offset.isVarying || index.isVarying;
  auto matched = [&](Reg reg) { return isVarying ? builder.spread(reg) : reg; };
  Reg offset = builder.fresh(64, isVarying);
  builder.emit(
      {.run = handlers::advanceWithin(isVarying),
       .result = offset.offset,
       .a = builder.agree(pointer.object).offset,
       .b = matched(pointer.offset).offset,
       .c = matched(index).offset,
       .site = builder.site("out-of-bounds",
                            isForward ? "leaves its object or goes back, "
                                        "although it promises inbounds and nuw"
                                      : "leaves its object although it "
                                        "promises inbounds"),
       .k = {stride, isForward}});
  return {pointer.object, offset};
}

Reg addressOf(Builder &builder, Pointer pointer) {
  return builder.evaluate(Sum(pointer.object) * objectSpacing + pointer.offset);
}

Pointer pointerAt(Builder &builder, Reg address) {
  Reg object = builder.integer<DivU>(
      builder.evaluate(Sum(address) + objectLimit), objectSpacing);
  return {object, builder.evaluate(Sum(address) - Sum(object) * objectSpacing)};
}

/// Emits an instruction whose result is a uniform index.
static Reg emitForIndex(Builder &builder, Instr instr) {
  Reg result = builder.fresh(64, /*isVarying=*/false);
  instr.result = result.offset;
  builder.emit(instr);
  return result;
}

static Reg uniformCount(Builder &builder, Reg count) {
  return builder.agree(builder.resize(count, 64, /*isSigned=*/false));
}

Pointer allocateBytes(Builder &builder, Reg count, bool isOnStack,
                      llvm::StringRef name) {
  return {emitForIndex(builder, {.run = handlers::allocateObject(),
                                 .a = uniformCount(builder, count).offset,
                                 .site = builder.site("", name),
                                 .k = {isOnStack}}),
          builder.index(0)};
}

void releaseBytes(Builder &builder, Pointer pointer) {
  builder.emit({.run = handlers::releaseObject(),
                .a = builder.agree(pointer.object).offset,
                .b = builder.agree(pointer.offset).offset,
                .site = builder.site()});
}

Reg markStack(Builder &builder) {
  return allocateBytes(builder, builder.index(0), /*isOnStack=*/true, "nothing")
      .object;
}

void unwindStack(Builder &builder, Reg mark) {
  builder.emit({.run = handlers::unwindStack(),
                .a = builder.agree(mark).offset,
                .site = builder.site()});
}

/// The site of an instruction that may find bytes unwritten.
static uint32_t readerSite(Builder &builder) {
  return builder.site("unwritten-read", "memory");
}

static void accessBits(Builder &builder, Handler handler, Pointer pointer,
                       Reg value, uint64_t alignment) {
  builder.settle(pointer.offset);
  builder.emit({.run = handler,
                .result = value.offset,
                .a = builder.agree(pointer.object).offset,
                .b = builder.spread(pointer.offset).offset,
                .width = value.width,
                .site = readerSite(builder),
                .k = {static_cast<int64_t>(alignment)}});
}

Reg loadBits(Builder &builder, Pointer from, unsigned width,
             uint64_t alignment) {
  Reg value = builder.variable(width);
  accessBits(builder, handlers::loadBits(builder.hasLanes()), from, value,
             alignment);
  return value;
}

void storeBits(Builder &builder, Pointer to, Reg value, uint64_t alignment) {
  accessBits(builder, handlers::storeBits(builder.hasLanes()), to,
             builder.spread(value), alignment);
}

void copyBytes(Builder &builder, Pointer from, Pointer to, Reg count,
               bool mayOverlap) {
  builder.emit({.run = handlers::copyBytes(),
                .a = builder.agree(to.object).offset,
                .b = builder.agree(to.offset).offset,
                .c = uniformCount(builder, count).offset,
                .site = readerSite(builder),
                .k = {builder.agree(from.object).offset,
                      builder.agree(from.offset).offset, mayOverlap}});
}

static void setBytes(Builder &builder, Pointer to, Reg byte, Reg count,
                     int lifetime) {
  builder.emit({.run = handlers::fillBytes(),
                .a = builder.agree(to.object).offset,
                .b = builder.agree(to.offset).offset,
                .c = uniformCount(builder, count).offset,
                .site = readerSite(builder),
                .k = {builder.agree(byte).offset, lifetime}});
}

void fillBytes(Builder &builder, Pointer to, Reg byte, Reg count) {
  setBytes(builder, to, byte, count, 0);
}

void forgetBytes(Builder &builder, Pointer to, Reg count, bool ends) {
  setBytes(builder, to, builder.constant(8, 0), count,
           ends ? handlers::Ends : handlers::Begins);
}

Pointer pointerTo(Builder &builder, const Array &array) {
  return {emitForIndex(builder, {.run = handlers::objectOfBuffer(),
                                 .a = array.buffer.offset,
                                 .site = builder.site("", array.name)}),
          builder.index(0)};
}

Array cellAt(Builder &builder, Pointer pointer, unsigned width,
             bool isAtStart) {
  Reg offset = builder.agree(pointer.offset);
  Array array{builder.handle(), builder.index(0), {}, {}, width};
  builder.emit({.run = handlers::bufferOfObject(),
                .result = array.buffer.offset,
                .a = builder.agree(pointer.object).offset,
                .b = offset.offset,
                .width = width,
                .site = readerSite(builder),
                .k = {isAtStart}});
  if (!isAtStart)
    array.offset = builder.integer<DivS>(offset, storageBytes(width));
  return array;
}

Reg unknownValue(Builder &builder, unsigned width, llvm::StringRef name) {
  Array cell = allocate(builder, {}, width, /*isPrivate=*/true);
  cell.name = name;
  Reg value = load(builder, cell, {});
  // Many values may stand for this register.
  value.maker.reset();
  return value;
}

Reg freeze(Builder &builder, Reg value) {
  Reg result = builder.fresh(value.width, value.isVarying);
  builder.emit({.run = handlers::freeze(value.isVarying),
                .result = result.offset,
                .a = value.offset,
                .width = value.width});
  return result;
}

} // namespace bittrue::interp
