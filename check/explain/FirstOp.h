// Finds the first op at which an engine parts from the interpreter.
#pragma once

#include "check/Session.h"
#include "check/explain/Divergence.h"

namespace bittrue {

/// A cell of the last of some calls on one state. Its output counts as in
/// JoinedCalls.
struct CellOfCalls {
  llvm::ArrayRef<Trial> calls;
  OutputCell cell;
  llvm::ArrayRef<Port> globals = {};
};

/// TOSA's ops work on whole tensors, which are compared layer by layer: it then
/// moves the finding there, and returns true. Other ops are followed in the
/// interpreter's trace, which gives the steps of the explanation.
bool findFirstOp(const Session &session, const Rival &rival,
                 const CellOfCalls &wrong, const Difference &difference,
                 Finding &finding);

/// The steps from where `model`, under that name, parts from the kernel.
void followModel(const Session &session, const Kernel &model,
                 llvm::StringRef name, const CellOfCalls &wrong,
                 Explanation &explanation);
/// The last few ops that the cell's value depends on.
void followOrigins(const Session &session, const CellOfCalls &wrong,
                   Explanation &explanation);

/// Moves the finding to the first of its steps, if the engines part there.
void pointAtDivergence(Finding &finding);

} // namespace bittrue
