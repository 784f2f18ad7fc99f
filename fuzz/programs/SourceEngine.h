// The evaluator of source programs as an engine: the one that is right.
#pragma once

#include "fuzz/programs/Program.h"
#include "ir/ast/Evaluator.h"
#include "sim/Engine.h"

namespace bittrue {

/// It is named `source`, and types its outputs by `signatureOf`.
llvm::Expected<std::unique_ptr<Engine>>
makeSourceEngine(const Program &program);

/// The bits of each argument, as the evaluator takes them.
std::vector<ast::Cells> toCells(const Trial &trial);

} // namespace bittrue
