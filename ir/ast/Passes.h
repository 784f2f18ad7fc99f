// The passes that bring a program into the form that the IR builder takes.
// Each keeps the program's meaning, and needs a module that has been inferred.
#pragma once

#include "ir/ast/Ast.h"

namespace bittrue::ast {

/// Turns each elif, with the branches after it, into an if inside an else.
void nestElifs(Module &module);

/// Moves local functions to the module. What they used of their surroundings
/// becomes further parameters.
void promoteFunctions(Module &module);

/// Moves each run of the top function's operations that is placed on the
/// accelerator into a function of its own, which takes what the run uses and
/// returns what the host needs of it. Refuses a run that assigns to a variable
/// of the host, or leaves it a view or a table. Local functions must be gone.
llvm::Error separateDevices(Module &module);

/// Infers types and runs the three passes.
llvm::Expected<Module> runPasses(Module module);

} // namespace bittrue::ast
