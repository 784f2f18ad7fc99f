// Turns what a Meter has seen into a Profile.
#pragma once

#include "check/compare/Noise.h"
#include "check/profile/Sizing.h"
#include "prove/Bounds.h"
#include "report/Profile.h"

namespace bittrue {

/// `needed` is none where it is not known.
ValueProfile profileOf(const Metered &value, const std::optional<Seen> &needed);
/// Adds what an argument lost on its way in, and gives that alone.
Metered addInput(Metered &value, const GivenNumbers &input);
/// Sorts the `ranking`.
void rankLosses(Profile &profile);

Profile summarize(const Kernel &kernel, Meter &meter, const Replay &replay,
                  const std::map<const void *, prove::Extents> &bounds);

/// Adds how far an output is from the user's answers, which for a quantised
/// port are real numbers. They must fit the tensor.
void measureError(const Tensor &output, const Answers &answers,
                  std::optional<uint64_t> sample,
                  const std::optional<Tolerance> &tolerance, OutputError &made,
                  Noise &noise);

/// The tracefile of `geninfo`.
std::string toLcov(const Profile &profile);

} // namespace bittrue
