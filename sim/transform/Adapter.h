// Runs a transformed program as if it had the ports of the original.
#pragma once

#include "sim/Engine.h"
#include "sim/garbage/Garbage.h"
#include "sim/transform/PortMap.h"

#include <functional>

namespace bittrue {

using MakeEngine =
    std::function<llvm::Expected<std::unique_ptr<Engine>>(const Kernel &)>;

/// An engine that takes the original's trials, gives their bits to the function
/// of the same name in `transformed`, and returns outputs in the original's
/// order and `declared` types. docs/transformations.md lists the changes of
/// signature that it follows; any other is a Refusal that names the port.
/// `makeEngine` is called once, before this returns, and always for a
/// `func.func`: an `llvm.func` gets one wrapped around it.
llvm::Expected<std::unique_ptr<Engine>>
adaptTransformed(const Kernel &original,
                 std::shared_ptr<const Module> transformed,
                 const MakeEngine &makeEngine);

/// The arguments that such an engine gives the transformed function. Those that
/// used to be results hold `garbage`.
Trial adaptTrial(const PortMap &map, const Trial &trial,
                 const Garbage &garbage);

} // namespace bittrue
