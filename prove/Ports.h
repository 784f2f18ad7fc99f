// The symbolic values of ports: how they are made, how they reach a side, and
// how they are read off an assignment.
#pragma once

#include "prove/Prover.h"
#include "prove/run/Values.h"
#include "prove/terms/Cone.h"

namespace bittrue::prove {

/// The arguments of one call.
struct Inputs {
  Inputs(Values &values, llvm::ArrayRef<Argument> arguments);
  Trial trialOf(const Assignment &assignment) const;

  llvm::ArrayRef<Argument> arguments;
  std::vector<Array> arrays;

private:
  /// For each argument that is not pinned: the first of its cells' atoms.
  std::vector<AtomId> firsts;
};

std::vector<Array> argumentsFor(Values &values, const Side &side,
                                const Inputs &inputs);
/// In the order of the ports, each with the type that it is read by.
std::vector<Array> outputsOf(Values &values, const Side &side,
                             llvm::ArrayRef<Port> ports,
                             std::vector<Array> own);

} // namespace bittrue::prove
