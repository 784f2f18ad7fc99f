// Streams and prints. Values pass to and from the runtime as 64-bit words, the
// lowest first, so that it need not know how LLVM lays out a buffer.
#include "ir/Module.h"
#include "sim/jit/dialect/Patterns.h"
#include "sim/jit/dialect/RuntimeCalls.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace bittrue::lowering {
namespace {

constexpr int wordBits = 64;

/// Builds what one op needs of the runtime.
struct Transfer {
  Value word(int64_t number) { return b.constant(wordBits, number); }

  void send(Value value) {
    if (isa<ShapedType>(value.getType()))
      return forEachElement(b, value, [&](ValueRange at) {
        send(isa<MemRefType>(value.getType())
                 ? b.make<memref::LoadOp>(value, at)
                 : b.make<tensor::ExtractOp>(value, at));
      });
    Value bits = b.toBits(value);
    for (int low = 0; low < static_cast<int>(widthOf(bits)); low += wordBits)
      calls.call(b, "send", b.scale(bits, -low, wordBits));
  }

  Value receive(Type type) {
    if (auto array = dyn_cast<ShapedType>(type))
      return receiveArray(array);
    int width = allo::bitWidthOf(type);
    Value bits = b.constant(width, 0);
    for (int low = 0; low < width; low += wordBits)
      bits = b.make<arith::OrIOp>(
          bits, b.scale(calls.ask(b, "receive", {}), low, width));
    return b.fromBits(bits, type);
  }

  Value receiveArray(ShapedType type) {
    auto buffer = dyn_cast<MemRefType>(type);
    Value array = b.make<memref::AllocOp>(
        buffer ? buffer
               : MemRefType::get(type.getShape(), type.getElementType()));
    forEachElement(b, array, [&](ValueRange at) {
      memref::StoreOp::create(b, receive(type.getElementType()), array, at);
    });
    if (buffer)
      return array;
    return b.make<bufferization::ToTensorOp>(type, array, /*restrict=*/true,
                                             /*writable=*/true);
  }

  /// A put or a get, with the place to report if it waits forever.
  void access(StringRef function, Value stream) {
    bittrue::Location place = locate(b.getLoc());
    calls.call(b, function,
               {b.fromBits(stream, b.getI64Type()), calls.string(b, place.file),
                word(place.line), word(place.column)});
  }

  void put(Value stream, Value data) {
    send(data);
    access("put", stream);
  }

  Value get(Value stream, Type type) {
    access("get", stream);
    return receive(type);
  }

  template <typename Op>
  Value globalStream(Op op) {
    auto global = calls.symbols.lookupNearestSymbolFrom<allo::StreamGlobalOp>(
        op, op.getGlobalAttr());
    AffineMap map = op.getMap();
    AffineExpr position = b.getAffineConstantExpr(0);
    for (auto [size, subscript] :
         llvm::zip(global.getShape(), map.getResults()))
      position = position * size + subscript;
    Value flat = b.make<affine::AffineApplyOp>(
        AffineMap::get(map.getNumDims(), map.getNumSymbols(), position),
        op.getIndices());
    return calls.ask(b, "global_stream",
                     {calls.string(b, op.getGlobal()), b.toBits(flat),
                      word(global.getElementType().getDepth())});
  }

  void print(Operation *op, std::optional<StringRef> format,
             ArrayRef<ElementType> types) {
    calls.call(b, "print",
               {calls.string(b, format.value_or("")),
                word(format ? static_cast<int64_t>(format->size()) : -1)});
    for (auto [value, type] : llvm::zip(op->getOperands(), types)) {
      auto buffer = dyn_cast<MemRefType>(value.getType());
      int64_t rank = buffer ? buffer.getRank() : 0;
      for (int64_t dimension = 0; dimension < rank; ++dimension)
        send(b.make<memref::DimOp>(value, dimension));
      send(value);
      calls.call(b, "print_value",
                 {word(static_cast<int>(type.kind)), word(type.width),
                  word(type.isSigned), word(type.fraction), word(rank)});
    }
  }

  BitBuilder &b;
  RuntimeCalls &calls;
};

template <typename Op, typename Lower>
void addTransfer(RewritePatternSet &patterns, RuntimeCalls &calls,
                 Lower lower) {
  addLowering<Op>(patterns, [&calls, lower](Op op, BitBuilder &b) {
    return lower(op, Transfer{b, calls});
  });
}

} // namespace

void addRuntimePatterns(RewritePatternSet &patterns, const Readings &readings,
                        RuntimeCalls &calls) {
  using namespace allo;
  addTransfer<StreamConstructOp>(patterns, calls, [](auto op, Transfer t) {
    return t.calls.ask(t.b, "new_stream", t.word(op.getType().getDepth()));
  });
  addTransfer<StreamPutOp>(patterns, calls, [](auto op, Transfer t) {
    t.put(op.getStream(), op.getData());
  });
  addTransfer<StreamGetOp>(patterns, calls, [](auto op, Transfer t) {
    return t.get(op.getStream(), op.getType());
  });
  addTransfer<GlobalStreamPutOp>(patterns, calls, [](auto op, Transfer t) {
    t.put(t.globalStream(op), op.getData());
  });
  addTransfer<GlobalStreamGetOp>(patterns, calls, [](auto op, Transfer t) {
    return t.get(t.globalStream(op), op.getType());
  });
  addTransfer<PrintOp>(patterns, calls, [&](auto op, Transfer t) {
    t.print(op, op.getFormatOrDefault(), readings.at(op));
  });
  addTransfer<PrintMemRefOp>(patterns, calls, [&](auto op, Transfer t) {
    t.print(op, std::nullopt, readings.at(op));
  });
}

} // namespace bittrue::lowering
