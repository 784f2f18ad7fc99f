// An explanation as text and as JSON.
#pragma once

#include "support/Explanation.h"

namespace bittrue {

void writeExplanation(const Explanation &explanation, llvm::raw_ostream &out);
llvm::json::Value toJson(const Explanation &explanation);

} // namespace bittrue
