// Brings older TOSA to the spelling of MLIR 22. docs/tosa.md lists the forms.
//
// MLIR's parser rejects an op whose operands or attributes have changed. So the
// text first disguises such an op as one that takes anything, and once that is
// parsed, the op of today is built in its place.
#pragma once

#include "ir/upgrade/Editor.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace bittrue::upgrade {

/// The attribute in which a disguised op keeps its name.
constexpr llvm::StringLiteral disguiseKey = "bittrue.tosa";

/// Applies the rule for the token at `index`, if there is one.
void upgradeTosaSyntax(Editor &tokens, size_t index);

/// Replaces the disguised ops under `root`. What has no equivalent today is
/// reported as an error through MLIR's diagnostics.
void upgradeTosaOps(mlir::Operation *root);

} // namespace bittrue::upgrade
