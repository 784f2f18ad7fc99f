// What marks and hints say of the signs of signless integers.
// docs/signedness.md gives the rules.
#pragma once

#include "ir/ElementType.h"

#include "mlir/IR/BuiltinOps.h"

#include "llvm/ADT/DenseMap.h"

namespace bittrue {

enum class Sign { Unknown, Signed, Unsigned };

/// Whether the op has the `unsigned` attribute.
bool isMarked(mlir::Operation *op);

/// Whether the type, or that of its elements, leaves its sign to marks and
/// hints.
bool isSignless(mlir::Type type);

/// The allocation, global, argument or call result that `view` looks into.
mlir::Value rootBuffer(mlir::Value view);

/// The buffer that a load or store accesses; null for any other op.
mlir::Value accessedBuffer(mlir::Operation *op);

/// The user's name for a buffer, from `name`, `from` or `to`; may be empty.
llvm::StringRef bufferName(mlir::Value buffer);

class Signedness {
public:
  explicit Signedness(mlir::ModuleOp module);

  /// Whether the module has no mark and no hint, and so goes by opcode in
  /// every engine.
  bool isPlain() const { return plain; }

  /// What the IR declares of a buffer and its views, and the op that says so.
  struct Declaration {
    Sign sign = Sign::Unknown;
    mlir::Operation *evidence = nullptr;
  };
  Declaration declared(mlir::Value buffer) const;

  /// The typed reading: whether HLS C++ gives this scalar, or the elements of
  /// this buffer or stream, an unsigned type.
  bool isTypedUnsigned(mlir::Value value) const;

  /// The type by which `print` or `print_memref` shows one of its operands.
  ElementType printedType(mlir::OpOperand &operand) const;

private:
  void noteAllocation(mlir::Operation *op);
  void noteAccess(mlir::Operation *op, mlir::Value buffer);

  mlir::ModuleOp module;
  mlir::SymbolTable symbols;
  bool plain = true;
  llvm::DenseMap<mlir::Value, Declaration> buffers;
};

} // namespace bittrue
