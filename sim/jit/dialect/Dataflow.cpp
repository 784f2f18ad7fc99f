// The calls of a `dataflow` function become tasks. The runtime can start only
// functions of one signature, so each call moves into such a function, and its
// arguments travel in a buffer of bytes.
#include "sim/jit/dialect/Patterns.h"
#include "sim/jit/dialect/RuntimeCalls.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace bittrue::lowering {
namespace {

/// Room for an argument, as a multiple of the largest alignment; 0 if it cannot
/// be stored. A buffer is two pointers, an offset, and its sizes and strides.
int64_t slotBytes(Type type) {
  if (auto buffer = dyn_cast<MemRefType>(type))
    return 16 * (2 + buffer.getRank());
  return llvm::divideCeil(allo::bitWidthOf(type), 128) * 16;
}

/// Gives a cell within `bytes` for each type, one after another.
SmallVector<Value> slotsIn(BitBuilder &b, Value bytes, TypeRange types) {
  SmallVector<Value> slots;
  int64_t offset = 0;
  for (Type type : types) {
    slots.push_back(b.make<memref::ViewOp>(
        MemRefType::get({}, type), bytes,
        b.make<arith::ConstantIndexOp>(offset), ValueRange()));
    offset += slotBytes(type);
  }
  return slots;
}

void spawn(func::CallOp call, RuntimeCalls &calls) {
  BitBuilder b(call);
  SmallVector<Type> types(call.getOperandTypes());
  int64_t size = llvm::sum_of(llvm::map_range(types, slotBytes), int64_t{0});
  auto bytesType = MemRefType::get({ShapedType::kDynamic}, b.getI8Type());
  auto task = func::FuncOp::create(call.getLoc(), "task",
                                   b.getFunctionType(bytesType, {}));
  task.setPrivate();
  calls.add(task);

  Value bytes = b.make<memref::AllocOp>(
      bytesType, ValueRange(b.make<arith::ConstantIndexOp>(size)),
      b.getI64IntegerAttr(16));
  for (auto [argument, slot] :
       llvm::zip(call.getOperands(), slotsIn(b, bytes, types)))
    memref::StoreOp::create(b, argument, slot);
  Value entry =
      b.make<func::ConstantOp>(task.getFunctionType(), task.getName());
  // The task reads its arguments before this returns.
  calls.call(b, "spawn", {entry, bytes});
  memref::DeallocOp::create(b, bytes);

  b.setInsertionPointToStart(task.addEntryBlock());
  for (auto [argument, slot] :
       llvm::zip(call->getOpOperands(), slotsIn(b, task.getArgument(0), types)))
    argument.set(b.make<memref::LoadOp>(slot));
  call->moveBefore(func::ReturnOp::create(b));
}

} // namespace

void spawnDataflowCalls(ModuleOp module, RuntimeCalls &calls) {
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    if (!function->hasAttr("dataflow"))
      continue;
    // The caller waits for a call whose results it needs, or that takes
    // tensors.
    function.walk([&](func::CallOp call) {
      if (call->use_empty() && llvm::all_of(call.getOperandTypes(), slotBytes))
        spawn(call, calls);
    });
    function.walk([&](func::ReturnOp exit) {
      BitBuilder b(exit);
      calls.call(b, "join", {});
    });
  }
}

} // namespace bittrue::lowering
