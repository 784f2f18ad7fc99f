// Making IR smaller, together with the input that it fails on. This header
// includes none of MLIR's.
#pragma once

#include "data/Outcome.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace bittrue {

/// An op, by its place in a pre-order walk of its module.
struct OpPlace {
  size_t ordinal;
  std::string name;

  bool operator==(const OpPlace &) const = default;
};

/// The op on whose text the location lies.
std::optional<OpPlace> opAt(const Module &module, const Location &location);

/// The sorted names of the ops that could tell one bug from another: not
/// functions, constants, terminators, or the upkeep of buffers.
std::vector<std::string> tellingOps(const Module &module);

struct IrCase {
  std::string ir;
  std::string top;
  Trial trial;
  /// An op that must stay. Edits follow it to its new place.
  std::optional<OpPlace> culprit = {};
};

/// Takes edits that `stillFails` accepts until there is none, or until it has
/// been asked `attempts` times. What it is offered verifies, and its trial fits
/// its ports, but it may be undefined.
void shrinkIr(IrCase failing,
              llvm::function_ref<bool(const IrCase &)> stillFails,
              size_t attempts);

} // namespace bittrue
