// The evaluator of source programs as an engine: the one that is right.
#pragma once

#include "fuzz/programs/Program.h"
#include "ir/ast/Evaluator.h"
#include "sim/Engine.h"

namespace bittrue {

/// It types its outputs by `signatureOf`.
llvm::Expected<std::unique_ptr<Engine>>
makeSourceEngine(const Program &program);

/// Runs the evaluator on the bits and the shape of each argument.
llvm::Expected<ast::Evaluation>
evaluate(ast::Evaluator &evaluator, const Trial &trial,
         uint64_t trips = ast::Evaluator::defaultTrips, bool goesOn = false);

} // namespace bittrue
