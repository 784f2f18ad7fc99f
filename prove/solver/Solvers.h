// The two ways in which the solver's worker answers a query.
#pragma once

#include "prove/solve/Circuit.h"

namespace bittrue::prove {

Answer askZ3(const Query &query);
/// Gives the first input in its order, however many threads look.
Answer runEveryInput(const Query &query);

} // namespace bittrue::prove
