// Finds out whether a fault of the vendor's HLS headers, which the bundled ones
// repeat, is why the user's C++ differs from the IR.
#pragma once

#include "check/Session.h"

namespace bittrue {

/// Names as the finding's cause the fewest faults without which `rival` no
/// longer shows `difference` on `trial`. Returns whether there are any.
bool blameHeaders(const Session &session, const Rival &rival,
                  const Difference &difference, const Trial &trial,
                  Finding &finding);

} // namespace bittrue
