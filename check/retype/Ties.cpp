#include "check/retype/Ties.h"

#include "ir/Functions.h"
#include "ir/OpTable.h"
#include "ir/Types.h"
#include "ir/analysis/ValueFlow.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace bittrue {

std::optional<ElementType> freeTypeOf(Value value) {
  Type type = value.getType();
  if (auto stream = dyn_cast<allo::StreamType>(getElementTypeOrSelf(type)))
    type = stream.getBaseType();
  type = getElementTypeOrSelf(getElementTypeOrSelf(type));
  if (!isa<IntegerType, allo::FixedType, allo::UFixedType>(type) ||
      type.isInteger(1))
    return std::nullopt;
  return elementTypeOf(type);
}

static SmallVector<Value> definedBy(Operation *op) {
  SmallVector<Value> values(op->getResults());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(values, block.getArguments());
  return values;
}

std::vector<Value> valuesOf(ModuleOp module) {
  std::vector<Value> values;
  module.walk<WalkOrder::PreOrder>(
      [&](Operation *op) { llvm::append_range(values, definedBy(op)); });
  return values;
}

std::vector<Value> freeValuesOf(ModuleOp module) {
  std::vector<Value> values = valuesOf(module);
  std::erase_if(values, std::not_fn(freeTypeOf));
  return values;
}

Ties::Ties(const Kernel &kernel) {
  ModuleOp module = kernel.module->op();
  module.walk([&](Operation *op) { visit(op); });
  for (const auto &[symbol, values] : bySymbol)
    tie(values);
  ValueFlow flow(module);
  for (Value value : freeValuesOf(module))
    for (Value source : flow.sourcesOf(value))
      tie({value, source});

  SymbolTable symbols(module);
  llvm::SetVector<Operation *> reached;
  reached.insert(topFunction(kernel));
  for (size_t next = 0; next < reached.size(); ++next)
    reached[next]->walk([&](func::CallOp call) {
      auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
      reached.insert(callee);
      if (!callee.isExternal())
        return;
      llvm::append_range(sliced, call.getOperands());
      llvm::append_range(sliced, call.getResults());
    });
  for (Operation &function : module.getOps())
    if (!reached.contains(&function))
      function.walk(
          [&](Operation *op) { llvm::append_range(unreached, definedBy(op)); });
}

void Ties::visit(Operation *op) {
  SmallVector<Value> values(op->getOperands());
  llvm::append_range(values, op->getResults());
  OpRole role = roleOf(op);
  if (role == OpRole::Bitcast || hasFact(op, WorksOnBits) ||
      isa<memref::ViewOp, allo::StructConstructOp, allo::StructGetOp>(op) ||
      op->getName().getDialectNamespace() == "llvm")
    llvm::append_range(sliced, values);

  if (auto function = dyn_cast<func::FuncOp>(op)) {
    for (unsigned index = 0; index < function.getNumResults(); ++index)
      tie(returnedValues(function, index));
  } else if (isa<memref::GetGlobalOp, allo::GetGlobalFixedOp>(op)) {
    bySymbol[op->getAttrOfType<FlatSymbolRefAttr>("name").getValue()].push_back(
        values.back());
  } else if (isa<allo::GlobalStreamGetOp, allo::GlobalStreamPutOp>(op)) {
    bySymbol[op->getAttrOfType<FlatSymbolRefAttr>("global").getValue()]
        .push_back(values.back());
  } else if ((op->getNumRegions() == 0 || isa<linalg::LinalgOp>(op)) &&
             !op->hasTrait<OpTrait::IsTerminator>() &&
             !isa<func::CallOp, linalg::GenericOp, allo::FixedToFixedOp,
                  allo::PrintOp>(op)) {
    // The body of a named op of `linalg` is not in the text, and follows from
    // these.
    tie(values);
  }
}

void Ties::tie(ValueRange values) {
  SmallVector<std::pair<ElementType, Value>> firsts;
  for (Value value : values) {
    std::optional<ElementType> type = freeTypeOf(value);
    if (!type)
      continue;
    auto *first = llvm::find_if(
        firsts, [&](const auto &each) { return each.first == *type; });
    if (first == firsts.end())
      firsts.emplace_back(*type, value);
    else
      classes.unionSets(first->second.getAsOpaquePointer(),
                        value.getAsOpaquePointer());
  }
}

Value Ties::leaderOf(Value value) {
  return Value::getFromOpaquePointer(
      classes.getOrInsertLeaderValue(value.getAsOpaquePointer()));
}

ArrayRef<Value> Ties::usersOf(Operation *global) const {
  auto users = bySymbol.find(SymbolTable::getSymbolName(global).getValue());
  return users == bySymbol.end() ? ArrayRef<Value>() : users->second;
}

std::array<SmallVector<Value>, 2> Ties::namedBy(Operation *op) const {
  std::array<SmallVector<Value>, 2> named = {
      SmallVector<Value>(op->getOperands()),
      SmallVector<Value>(op->getResults())};
  if (auto function = dyn_cast<func::FuncOp>(op)) {
    llvm::append_range(named[0], function.getArguments());
    for (unsigned index = 0; index < function.getNumResults(); ++index)
      llvm::append_range(
          named[1],
          ArrayRef<Value>(returnedValues(function, index)).take_front());
  } else if (isa<memref::GlobalOp, allo::StreamGlobalOp>(op)) {
    llvm::append_range(named[1], usersOf(op).take_front());
  }
  return named;
}

} // namespace bittrue
