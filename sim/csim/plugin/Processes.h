// Makes tasks of the calls in dataflow regions, and tells the host of the
// variables that hold streams.
#pragma once

#include "sim/csim/plugin/Directives.h"
#include "sim/csim/plugin/Guards.h"

namespace csim::plugin {

/// `functions` are the user's own, and already have their checks.
void addDataflow(Guards &guards, llvm::ArrayRef<llvm::Function *> functions,
                 const Directives &directives);

} // namespace csim::plugin
