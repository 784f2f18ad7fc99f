// The changes that may make a kernel smaller.
#pragma once

#include "fuzz/reduce/IrDraft.h"

namespace bittrue {

/// It names ops by their ordinals, since each works on a copy of its own.
using IrEdit = std::function<void(IrDraft &)>;

/// The boldest come first.
std::vector<IrEdit> proposeEdits(const IrDraft &kernel);

/// The number of an integer constant, which an edit may lower.
std::optional<llvm::APInt> constantOf(mlir::Operation *op);
/// The dense attributes that an edit may turn into splats.
llvm::SmallVector<mlir::NamedAttribute> tablesOf(mlir::Operation *op);

} // namespace bittrue
