// The ops and types whose syntax has changed by more than a name.
#pragma once

#include "ir/upgrade/Editor.h"

namespace bittrue::upgrade {

/// Rewrites what starts at this token, if it has an old form. The tokens after
/// it are upgraded already. What fits no form is left for MLIR to report.
void upgradeSyntax(Editor &tokens, size_t index);

} // namespace bittrue::upgrade
