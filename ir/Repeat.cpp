#include "ir/Repeat.h"

#include "ir/Functions.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/SymbolTable.h"

using namespace mlir;

namespace bittrue {

/// A buffer may be a global, which the next call changes.
static Value snapshot(OpBuilder &builder, Value value) {
  auto type = dyn_cast<MemRefType>(value.getType());
  if (!type)
    return value;
  mlir::Location place = value.getLoc();
  Value copy = memref::AllocOp::create(
      builder, place, memref::getMixedSizes(builder, place, value),
      type.getElementType());
  memref::CopyOp::create(builder, place, value, copy);
  return copy;
}

static Signature repeatPorts(const Signature &one, size_t calls,
                             ArrayRef<Port> globals) {
  Signature all;
  while (calls--) {
    llvm::append_range(all.arguments, one.arguments);
    llvm::append_range(all.results, one.results);
    llvm::append_range(all.results, globals);
  }
  return all;
}

Kernel repeatCalls(const Kernel &kernel, size_t calls, ArrayRef<Port> globals) {
  Kernel repeated = kernel;
  repeated.module = kernel.module->clone();
  func::FuncOp top = topFunction(repeated);
  mlir::Location place = top.getLoc();
  SymbolTable symbols(repeated.module->op());
  OpBuilder builder(top.getContext());
  auto caller =
      func::FuncOp::create(place, "calls", builder.getFunctionType({}, {}));
  repeated.top = symbols.insert(caller).str();
  Block *body = caller.addEntryBlock();
  builder.setInsertionPointToEnd(body);

  SmallVector<Value> results;
  for (size_t call = 0; call < calls; ++call) {
    SmallVector<Value> arguments;
    for (Type type : top.getArgumentTypes())
      arguments.push_back(body->addArgument(type, place));
    auto made = func::CallOp::create(builder, place, top, arguments);
    for (Value result : made.getResults())
      results.push_back(snapshot(builder, result));
    for (const Port &port : globals) {
      auto global = symbols.lookup<memref::GlobalOp>(port.name.substr(1));
      results.push_back(snapshot(
          builder, memref::GetGlobalOp::create(builder, place, global.getType(),
                                               global.getSymName())));
    }
  }
  func::ReturnOp::create(builder, place, results);
  caller.setType(builder.getFunctionType(body->getArgumentTypes(),
                                         ValueRange(results).getTypes()));
  repeated.declared = repeatPorts(kernel.declared, calls, globals);
  repeated.hinted = repeatPorts(kernel.hinted, calls, globals);
  return repeated;
}

} // namespace bittrue
