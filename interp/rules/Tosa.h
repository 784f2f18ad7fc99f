// The rules for `tosa` and `quant`.
#pragma once

#include "interp/compile/Compiler.h"

namespace bittrue::interp {

/// They are for one-lane programs only.
void addTosaRules(Rules &rules);
/// A part of those.
void addTosaControlRules(Rules &rules);

} // namespace bittrue::interp
