// The result of `tune` as text and as JSON.
#pragma once

#include "report/Tuning.h"

namespace bittrue {

void writeTuning(const Tuning &tuning, llvm::raw_ostream &out);
void addTuning(const Tuning &tuning, llvm::json::Object &report);

} // namespace bittrue
