// An explanation as text and as JSON.
#pragma once

#include "support/Explanation.h"

namespace bittrue {

/// How many samples differ, which is first and worst, and by how much.
std::string describeErrors(const SampleErrors &errors);

void writeExplanation(const Explanation &explanation, llvm::raw_ostream &out);
llvm::json::Value toJson(const Explanation &explanation);

} // namespace bittrue
