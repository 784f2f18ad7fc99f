// A copy of a failing kernel and its input, with the edits that shrink them. An
// edit may leave IR that does not verify, and is then dropped.
#pragma once

#include "data/Outcome.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace bittrue {

/// Every op of the module, in pre-order.
std::vector<mlir::Operation *> allOps(const Module &module);

class IrDraft {
public:
  IrDraft(const Module &original, llvm::StringRef topName, Trial trial);

  /// What takes the place of a value that goes. Either has the number that the
  /// value had last. An argument keeps folders from seeing it.
  enum class StandIn { Argument, Constant };

  /// Erases `count` neighbouring ops, from `first` on.
  void cut(mlir::Operation *first, size_t count, StandIn standIn);
  /// Ends the top function after `last`, and returns what that gives or stores.
  void stopAfter(mlir::Operation *last);
  /// Erases unused ops, symbols and arguments. Says whether there were any.
  bool sweep();
  /// Puts one run of a region in the place of its op: the first or the last.
  void unwrap(mlir::Operation *op, unsigned region, bool isLastTrip);
  void inlineCall(mlir::func::CallOp call);
  /// Goes straight to one successor, and joins the blocks if it can.
  void takeBranch(mlir::Operation *branch, unsigned successor);

  void dropArgument(mlir::func::FuncOp function, unsigned index);
  void dropResult(mlir::func::FuncOp function, unsigned index);
  /// Of a `for`, which then carries one value less, or of an `if`.
  void dropYielded(mlir::Operation *op, unsigned index);

  /// Changes a size of `only`, or if that is null of every type, loop and index
  /// constant that has it.
  void resize(int64_t from, int64_t to, mlir::Type only);
  void narrow(unsigned from, unsigned to);

  std::shared_ptr<Module> module;
  /// As they were before any edit.
  std::vector<mlir::Operation *> ops;
  mlir::func::FuncOp top;
  /// One tensor per argument, though maybe of its former shape and width.
  Trial trial;

private:
  /// What the values last were before `before`; nothing where that is unknown.
  std::vector<std::optional<Tensor>> observe(llvm::ArrayRef<mlir::Value> values,
                                             mlir::Operation *before) const;
  /// False if there is a value that nothing can stand in for.
  bool replace(llvm::ArrayRef<mlir::Value> values, mlir::Operation *before,
               StandIn standIn);
  /// The letters that ports with these values would need.
  std::string hintsFor(llvm::ArrayRef<mlir::Value> values) const;
  mlir::Value addArgument(mlir::Type type, char hint, Tensor value);
  void retype(llvm::function_ref<mlir::Type(mlir::Type)> change);
};

/// The cells that `tensor` shares with that shape, wrapped into that type.
Tensor fitTensor(const Tensor &tensor, ElementType type,
                 llvm::ArrayRef<int64_t> shape);

} // namespace bittrue
