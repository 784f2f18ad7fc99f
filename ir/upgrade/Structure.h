// The upgrades that are easier on parsed ops than on text.
#pragma once

namespace mlir {
class Operation;
} // namespace mlir

namespace bittrue::upgrade {

/// Mends the ops under `root`, which have been parsed and not yet verified.
void upgradeStructure(mlir::Operation *root);

} // namespace bittrue::upgrade
