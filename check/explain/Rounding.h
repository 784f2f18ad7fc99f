// What a finding says of differences that are a matter of size.
#pragma once

#include "check/Session.h"

namespace bittrue {

/// Makes a mismatch the warning that an Excused difference calls for.
void excuse(const Difference &difference, Finding &finding);

/// Gives the largest error of numbers that have fractions or were excused, and
/// the tolerance that would admit it.
void noteTolerance(const Session &session, const Difference &difference,
                   Finding &finding);

} // namespace bittrue
