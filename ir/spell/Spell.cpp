#include "ir/spell/Spell.h"

#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

namespace bittrue {
namespace {

/// A script of the `transform` dialect is for a pass, and no part of a kernel.
bool script(Operation *op, bool rewrites) {
  bool isOne = isa<ModuleOp>(op->getParentOp()) &&
               (op->getName().getDialectNamespace() == "transform" ||
                op->hasAttr("transform.with_named_sequence"));
  if (isOne && rewrites)
    op->erase();
  return isOne;
}

/// Whoever can do with the ranked value gets it.
bool unranking(Operation *op, bool rewrites) {
  if (!isa<memref::CastOp, tensor::CastOp>(op) ||
      cast<ShapedType>(op->getResultTypes().front()).hasRank())
    return false;
  if (!rewrites)
    return true;
  Value ranked = op->getOperand(0);
  op->getResult(0).replaceUsesWithIf(ranked, [&](OpOperand &use) {
    Operation *user = use.getOwner();
    return isa<memref::CastOp, tensor::CastOp>(user)
               ? cast<CastOpInterface>(user).areCastCompatible(
                     ranked.getType(), user->getResultTypes())
               : isa<memref::RankOp, memref::DimOp, memref::DeallocOp,
                     memref::CopyOp, memref::ReinterpretCastOp,
                     memref::ExtractAlignedPointerAsIndexOp, tensor::RankOp,
                     tensor::DimOp, bufferization::DeallocTensorOp>(user);
  });
  if (op->use_empty())
    op->erase();
  return true;
}

/// A module of `llvm` alone gets a `func.func` around each function of numbers
/// that nothing calls.
bool entryOfLlvm(Operation *op, bool rewrites) {
  auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
  auto module = dyn_cast<ModuleOp>(op->getParentOp());
  auto areNumbers = [](TypeRange types) {
    return llvm::all_of(types, std::mem_fn(&Type::isIntOrFloat));
  };
  if (!function || !module || function.isExternal() || function.isVarArg() ||
      !areNumbers(function.getArgumentTypes()) ||
      !areNumbers(function.getResultTypes()) ||
      !SymbolTable::symbolKnownUseEmpty(op, module))
    return false;
  if (!rewrites)
    return true;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  std::string name = function.getName().str(), inner = name;
  while (module.lookupSymbol(inner))
    inner += ".body";
  function.setSymName(inner);
  auto entry =
      func::FuncOp::create(builder, name,
                           builder.getFunctionType(function.getArgumentTypes(),
                                                   function.getResultTypes()));
  builder.setInsertionPointToStart(entry.addEntryBlock());
  func::ReturnOp::create(
      builder, LLVM::CallOp::create(builder, function, entry.getArguments())
                   .getResults());
  return true;
}

/// A later one finds the ops that an earlier one has left without uses.
constexpr bool (*spellings[])(Operation *, bool) = {
    script,          spell::constant, spell::print,
    spell::transfer, unranking,       entryOfLlvm};

SmallVector<Operation *> opsFor(ModuleOp module,
                                bool (*spelling)(Operation *, bool)) {
  SmallVector<Operation *> ops;
  if (spelling == entryOfLlvm && !module.getOps<func::FuncOp>().empty())
    return ops;
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!spelling(op, /*rewrites=*/false))
      return WalkResult::advance();
    ops.push_back(op);
    return WalkResult::skip();
  });
  return ops;
}

} // namespace

std::shared_ptr<const Module> spellOut(std::shared_ptr<const Module> module) {
  if (llvm::all_of(spellings, [&](auto *spelling) {
        return opsFor(module->op(), spelling).empty();
      }))
    return module;
  std::shared_ptr<Module> copy = Module::standIn(std::move(module));
  copy->op()
      .getContext()
      ->loadDialect<allo::AlloDialect, arith::ArithDialect,
                    bufferization::BufferizationDialect, func::FuncDialect,
                    memref::MemRefDialect, scf::SCFDialect>();
  for (auto *spelling : spellings) {
    SmallVector<Operation *> ops = opsFor(copy->op(), spelling);
    for (Operation *op : llvm::reverse(ops))
      spelling(op, /*rewrites=*/true);
  }
  return copy;
}

} // namespace bittrue
