// Finds the pass after which a program goes wrong.
#pragma once

#include "check/Session.h"

namespace bittrue {

/// Those of MLIR that lower the kernel's TOSA for the JIT and for C-sim; none
/// if it has no TOSA.
std::optional<Passes> tosaLoweringOf(const Kernel &kernel);

/// Whether an engine shows the fault; none if that cannot be told.
using IsWrong = llvm::function_ref<std::optional<bool>(Engine &)>;

/// Applies the rival's passes one by one. A stage that cannot be judged blames
/// nobody by itself, so none is named if one stands right before the wrong one.
void blamePass(const Session &session, const Rival &rival, IsWrong isWrong,
               Finding &finding);

} // namespace bittrue
