// Some things that files hold are no ops of any engine, and mean no more than a
// few that are. A kernel runs on a copy of its module that has those in their
// place. Passes still get what the user wrote.
#pragma once

#include "ir/Module.h"

namespace bittrue {

/// The module itself, if there is nothing to spell out.
std::shared_ptr<const Module> spellOut(std::shared_ptr<const Module> module);

namespace spell {

/// Each says whether it is for the op. With `rewrites` it also deals with it,
/// and may erase it.
bool constant(mlir::Operation *op, bool rewrites);
bool print(mlir::Operation *op, bool rewrites);
bool transfer(mlir::Operation *op, bool rewrites);

} // namespace spell
} // namespace bittrue
