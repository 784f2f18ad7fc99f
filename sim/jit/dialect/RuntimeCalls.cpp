#include "sim/jit/dialect/RuntimeCalls.h"

#include "mlir/IR/SymbolTable.h"

using namespace mlir;

namespace bittrue::lowering {

func::CallOp RuntimeCalls::build(BitBuilder &builder, StringRef name,
                                 ValueRange arguments, TypeRange results) {
  func::FuncOp &function = functions[name];
  if (!function) {
    function = func::FuncOp::create(
        builder.getLoc(), ("__bittrue_" + name).str(),
        builder.getFunctionType(arguments.getTypes(), results));
    function.setPrivate();
    symbols.getSymbolTable(module).insert(function);
  }
  return func::CallOp::create(builder, function, arguments);
}

void RuntimeCalls::call(BitBuilder &builder, StringRef name,
                        ValueRange arguments) {
  build(builder, name, arguments, {});
}

Value RuntimeCalls::ask(BitBuilder &builder, StringRef name,
                        ValueRange arguments) {
  return build(builder, name, arguments, builder.getI64Type()).getResult(0);
}

Value RuntimeCalls::string(BitBuilder &builder, StringRef text) {
  LLVM::GlobalOp &global = strings[text];
  if (!global) {
    OpBuilder detached(builder.getContext());
    global = LLVM::GlobalOp::create(
        detached, builder.getLoc(),
        LLVM::LLVMArrayType::get(builder.getI8Type(), text.size() + 1),
        /*isConstant=*/true, LLVM::Linkage::Private, "text",
        builder.getStringAttr(text.str() + '\0'));
    add(global);
  }
  return builder.make<LLVM::AddressOfOp>(global);
}

void RuntimeCalls::add(Operation *symbol) {
  // The symbol table's own search for a free name starts from zero each time.
  SymbolTable::setSymbolName(symbol, "__bittrue_" + std::to_string(added++));
  symbols.getSymbolTable(module).insert(symbol);
}

} // namespace bittrue::lowering
