// Records how a fault shows over the trials, so that a baseline can tell it
// from another one in the same place.
#pragma once

#include "check/compare/Compare.h"
#include "support/Explanation.h"

namespace bittrue {

/// Something that all wrong cells of a fault may have in common. A Spread
/// counts the trials that show it among its `values`, under `prefix` and a
/// number. More than `most` numbers are only the first.
struct Trait {
  llvm::StringLiteral prefix;
  size_t most;
  bool operator==(const Trait &other) const { return prefix == other.prefix; }
};
constexpr Trait firstWrongValue{"", Spread::fewValues}, wrongCell{"cell ", 256},
    wrongResult{"result ", Spread::fewValues},
    wrongBy{"error ", Spread::fewValues};
constexpr Trait allTraits[] = {wrongCell, wrongResult, wrongBy,
                               firstWrongValue};

/// Of a key of `values`.
Trait traitOf(llvm::StringRef key);
/// How often each of the trait's numbers was seen.
std::vector<uint64_t> countsOf(const Spread &spread, Trait trait);

/// Counts a trial on which `outcome` differs from `reference` there.
void addFailure(Spread &spread, const Trial &trial, const Outcome &reference,
                const Outcome &outcome, const Difference &difference);

/// Counts a trial on which `output` is not what the user expects.
void addFailure(Spread &spread, const Trial &trial, const Tensor &output);

/// Gives the finding, and the last of its spreads, the samples that differ.
void addSamples(const SampleErrors &errors, Finding &finding);

} // namespace bittrue
