// Bounds through TOSA's operators and the casts of `quant`, with the errors
// that version 1.0.2 of the specification allows.
#pragma once

#include "interp/tosa/Instruction.h"
#include "ir/analysis/Latitude.h"

namespace bittrue::bounds {

/// What gives the result of `instr`, a `tosaOperator` that has just run, its
/// bounds. `name` is the op's without its dialect.
interp::Action boundingOperator(const interp::Instr &instr, std::string name,
                                Latitude latitude);

} // namespace bittrue::bounds
