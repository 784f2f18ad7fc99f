// A profile as text and as JSON.
#pragma once

#include "report/Profile.h"

namespace bittrue {

void writeProfile(const Profile &profile, llvm::raw_ostream &out);
void addProfile(const Profile &profile, llvm::json::Object &report);

} // namespace bittrue
