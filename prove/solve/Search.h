// Looks for an input under which a condition holds, by trying some.
#pragma once

#include "prove/terms/Cone.h"

namespace bittrue::prove {

/// Tries the inputs that take each part of the condition to its ends, and then
/// special and random ones, for about that many steps.
std::optional<Assignment> search(const Terms &terms, const Sum &condition,
                                 Cone &cone, uint64_t steps);

/// Tries every input. The outer value is missing if they would take more steps.
std::optional<std::optional<Assignment>> tryEveryInput(const Terms &terms,
                                                       const Sum &condition,
                                                       Cone &cone,
                                                       uint64_t steps);

/// Gives values to those of the sum's inputs that have none, which bring it
/// near to the target.
void steerToward(const Terms &terms, const Sum &sum, const Int &target,
                 Assignment &assignment);

} // namespace bittrue::prove
