// What the upgrade, lint and the engines all ask of TOSA's values and types.
#pragma once

#include "ir/Kernel.h"

#include "mlir/IR/BuiltinOps.h"

namespace bittrue {

/// Whether the op is of `tosa` or of `quant`.
bool isTosaOrQuant(mlir::Operation *op);
/// Whether the module has such an op, or a value of a quantised type.
bool usesTosaOrQuant(mlir::ModuleOp module);

/// Of the elements of `type`, if they are quantised per tensor or per axis.
std::optional<Quantization> quantizationOf(mlir::Type type);

/// The type of the numbers that stand for the elements of `type`.
mlir::Type storageTypeOf(mlir::Type type);

/// The integers of a list in any of its spellings.
std::optional<llvm::SmallVector<int64_t>> integersOf(mlir::Attribute list);
/// Those of a constant tensor or shape. No folder runs.
std::optional<llvm::SmallVector<int64_t>> integersOf(mlir::Value constant);

} // namespace bittrue
