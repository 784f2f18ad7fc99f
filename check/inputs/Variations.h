// Changes to a whole trial that drawing cell by cell would hardly ever make.
#pragma once

#include "check/inputs/Sampler.h"
#include "data/Outcome.h"

namespace bittrue {

/// Does one of these, as far as the values stay in their `domains`: scales all
/// floats alike; sorts or mirrors each array; or makes an argument nearly equal
/// to another, or its opposite.
void vary(llvm::ArrayRef<Domain> domains, RandomBits &random, Trial &trial);

} // namespace bittrue
