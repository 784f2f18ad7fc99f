// Leads from a wrong cell back through a transformed program, to where its
// values leave the original's.
#pragma once

#include "check/explain/FirstOp.h"

namespace bittrue {

/// Gives the finding those steps in the place of any others, or else a remark
/// on why there are none. It does nothing for a rival that runs the kernel
/// itself.
void followTransformed(const Session &session, const Rival &rival,
                       const CellOfCalls &wrong, Finding &finding);

} // namespace bittrue
