// Follows a mismatch in a TOSA graph back to the first op whose result differs.
#pragma once

#include "check/Session.h"

namespace bittrue {

/// Moves `finding` to that op, and says so. `rival` shows `difference` on
/// `trial`. Nothing happens to a kernel without TOSA, or for a rival that
/// cannot be remade.
bool blameTosaOp(const Session &session, const Rival &rival,
                 const Difference &difference, const Trial &trial,
                 Finding &finding);

} // namespace bittrue
