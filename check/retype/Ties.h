// Which values of a kernel must have one type, if only its types may change.
#pragma once

#include "ir/Kernel.h"

#include "mlir/IR/BuiltinOps.h"

#include "llvm/ADT/EquivalenceClasses.h"

namespace bittrue {

/// The type of the value's numbers, if they are integers or fixed point and
/// have a width to choose. A signless one is signed.
std::optional<ElementType> freeTypeOf(mlir::Value value);

/// In the order of the file: all, and those that have such a type.
std::vector<mlir::Value> valuesOf(mlir::ModuleOp module);
std::vector<mlir::Value> freeValuesOf(mlir::ModuleOp module);

class Ties {
public:
  explicit Ties(const Kernel &kernel);

  /// Ties those among them that have equal types.
  void tie(mlir::ValueRange values);
  mlir::Value leaderOf(mlir::Value value);

  /// The values whose types an op's text may name: those that go in, and those
  /// that come out.
  std::array<llvm::SmallVector<mlir::Value>, 2>
  namedBy(mlir::Operation *op) const;
  /// Those that stand for a global.
  llvm::ArrayRef<mlir::Value> usersOf(mlir::Operation *global) const;

  /// Values whose meaning depends on their widths, and those of functions that
  /// the kernel does not run.
  std::vector<mlir::Value> sliced, unreached;

private:
  void visit(mlir::Operation *op);

  llvm::EquivalenceClasses<const void *> classes;
  llvm::StringMap<llvm::SmallVector<mlir::Value>> bySymbol;
};

} // namespace bittrue
