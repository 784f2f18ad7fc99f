// An entry of a baseline, and what tells its fault from another.
#pragma once

#include "report/Excerpt.h"
#include "support/Explanation.h"

namespace bittrue {

/// What stays the same of a finding when lines move, values are renumbered and
/// other inputs are drawn.
struct Identity {
  std::string file, rule, severity, pass, code, complaint;
  auto operator<=>(const Identity &) const = default;
};

/// Files are named from `folder`, the baseline's. Version 1 knows a finding by
/// its line alone.
Identity identify(const Finding &finding, llvm::StringRef folder,
                  Sources &sources, int version);

struct Known {
  Identity identity;
  std::optional<Example> example = {};
  /// Their `values` keep only the traits of which the fault has no others.
  std::vector<Spread> spreads = {};
};

Known knownFrom(const Finding &finding, Identity identity);

void fields(Spread &spread, auto &&field) {
  field("engine", spread.engine);
  field("output", spread.output);
  field("failing", spread.failing);
  field("trials", spread.trials);
  field("values", spread.values);
  field("samples", spread.samples);
  field("runs", spread.runs);
  field("largest", spread.largest);
}
void fields(Known &known, auto &&field) {
  field("file", known.identity.file);
  field("rule", known.identity.rule);
  field("severity", known.identity.severity);
  field("pass", known.identity.pass);
  field("code", known.identity.code);
  field("complaint", known.identity.complaint);
  field("example", known.example);
  field("shows", known.spreads);
}

llvm::ArrayRef<Spread> spreadsOf(const Finding &finding);

/// What the finding shows that the entry's fault does not, on whatever inputs;
/// empty if nothing.
std::string newSymptom(const Known &known, const Finding &finding);

/// The same, for what only counts if the finding comes from the entry's own
/// inputs: another cell, result or size of error.
std::string newTrait(const Known &known, const Finding &finding);

/// Likewise: another example, or far more failing trials.
std::string newExtent(const Known &known, const Finding &finding);

} // namespace bittrue
