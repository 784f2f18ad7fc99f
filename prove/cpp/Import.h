// A user's C++ as a program for the interpreter, from the LLVM IR that clang
// made of it for C-sim. No optimiser has seen that IR, so it has all the
// undefined behaviour of the source.
#pragma once

#include "prove/Prover.h"
#include "sim/csim/Ports.h"

namespace bittrue::prove {

/// The side takes the kernel's arguments, in the shapes of the trial, and gives
/// outputs with as many cells as those of the outcome. What it cannot be made
/// of is an Unsupported.
llvm::Expected<Side> importCpp(const Interface &interface,
                               llvm::ArrayRef<std::string> bitcodes,
                               const Trial &trial, const Outcome &outcome);

} // namespace bittrue::prove
