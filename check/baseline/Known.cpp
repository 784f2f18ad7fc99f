#include "check/baseline/Known.h"

#include "check/compare/Spread.h"
#include "support/Stored.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <filesystem>

namespace bittrue {

using llvm::StringRef;

llvm::ArrayRef<Spread> spreadsOf(const Finding &finding) {
  if (!finding.explanation)
    return {};
  return finding.explanation->spreads;
}

Identity identify(const Finding &finding, StringRef folder, Sources &sources,
                  int version) {
  auto valid = [](StringRef text) {
    return stored::encode(text.trim().str()).getAsString()->str();
  };
  bool hasSpread = version > 1 && !spreadsOf(finding).empty();
  std::error_code ignored;
  std::string file = std::filesystem::proximate(
      hasSpread ? spreadsOf(finding).front().kernel : finding.location.file,
      folder.str(), ignored);
  // The op that a mismatch is traced to depends on the input.
  bool hasLine = !hasSpread || finding.kind != Finding::Kind::Mismatch;
  return {valid(file),
          finding.rule,
          toString(finding.severity).str(),
          finding.pass,
          hasLine
              ? valid(withoutNames(sources.line(finding.location).value_or("")))
              : "",
          version > 1 ? complaintOf(finding) : ""};
}

/// Whether other trials are unlikely to show another number of the trait.
static bool hasAllItsValues(const Spread &spread, Trait trait) {
  constexpr uint64_t often = 8;
  std::vector<uint64_t> counts = countsOf(spread, trait);
  return counts.size() <= trait.most &&
         (spread.isExhaustive ||
          llvm::all_of(counts, [](uint64_t count) { return count >= often; }));
}

Known knownFrom(const Finding &finding, Identity identity) {
  Known known{std::move(identity), finding.example, spreadsOf(finding)};
  for (Spread &spread : known.spreads)
    for (Trait trait : allTraits)
      if (!hasAllItsValues(spread, trait))
        std::erase_if(spread.values, [&](const auto &entry) {
          return traitOf(entry.first) == trait;
        });
  return known;
}

static const Spread *counterpart(const Known &known, const Spread &spread) {
  auto found = llvm::find_if(known.spreads, [&](const Spread &each) {
    return each.engine == spread.engine && each.output == spread.output;
  });
  return found == known.spreads.end() ? nullptr : &*found;
}

/// Empty if `now` has no key of that trait which `then` rules out.
static std::string newValue(const Spread &now, const Spread &then,
                            Trait trait) {
  if (!countsOf(then, trait).empty())
    for (const auto &[key, count] : now.values)
      if (traitOf(key) == trait && !then.values.contains(key))
        return key;
  return "";
}

std::string newTrait(const Known &known, const Finding &finding) {
  for (const Spread &now : spreadsOf(finding))
    if (const Spread *then = counterpart(known, now))
      for (Trait trait : {wrongCell, wrongResult, wrongBy})
        if (std::string key = newValue(now, *then, trait); !key.empty())
          return llvm::formatv("{0} never had {1} among its differences in {2}",
                               now.engine, key, now.output);
  return "";
}

/// A data set leaves nothing to chance.
static std::string newSample(const Spread &now, const Spread &then) {
  if (now.runs.empty() || then.runs.empty())
    return "";
  for (size_t run = 0; run + 1 < now.runs.size(); run += 2) {
    auto end = llvm::upper_bound(then.runs, now.runs[run]);
    bool isInRun = (end - then.runs.begin()) % 2 && end != then.runs.end();
    if (!isInRun || *end < now.runs[run + 1])
      return llvm::formatv("sample {0} was right",
                           isInRun ? *end : now.runs[run]);
  }
  // Rounding changes with the machine.
  return now.largest - then.largest > then.largest / 64
             ? "no error was above " + shortestDecimal(then.largest)
             : "";
}

std::string newSymptom(const Known &known, const Finding &finding) {
  for (const Spread &now : spreadsOf(finding)) {
    const Spread *then = counterpart(known, now);
    if (!then)
      return llvm::formatv("{0} did not differ in {1}", now.engine, now.output);
    if (std::string sample = newSample(now, *then); !sample.empty())
      return sample;
    if (std::string wrong = newValue(now, *then, firstWrongValue);
        !wrong.empty())
      return llvm::formatv("{0} never gave {1}", now.engine, wrong);
    for (const auto &[input, wrong] : now.samples)
      if (auto same = then->samples.find(input);
          same != then->samples.end() && same->second != wrong)
        return "the same input gave another wrong value";
  }
  return "";
}

/// Whether the odds of a failure have doubled, by more than chance would do.
static bool failsFarMore(const Spread &now, const Spread &then) {
  constexpr double deviations = 4;
  auto count = [](uint64_t trials) { return std::max<double>(trials, 1); };
  double later = now.failing / count(now.trials),
         earlier = then.failing / count(then.trials),
         both = (now.failing + then.failing) / count(now.trials + then.trials);
  double variance =
      both * (1 - both) * (1 / count(now.trials) + 1 / count(then.trials));
  return later * (1 - earlier) > 2 * earlier * (1 - later) &&
         later - earlier > deviations * std::sqrt(variance);
}

/// Engines that only one of them ran do not count.
static bool isSameExample(const Example &now, const Example &then) {
  auto isEqual = [](const NamedValue &left, const NamedValue &right) {
    return formatJson(left.value) == formatJson(right.value);
  };
  return now.cell == then.cell &&
         llvm::equal(now.inputs, then.inputs, isEqual) &&
         llvm::all_of(now.answers, [&](const NamedValue &answer) {
           auto same =
               std::ranges::find(then.answers, answer.name, &NamedValue::name);
           return same == then.answers.end() || isEqual(answer, *same);
         });
}

std::string newExtent(const Known &known, const Finding &finding) {
  if (known.example &&
      !(finding.example && isSameExample(*finding.example, *known.example)))
    return "its input gave another wrong value";
  for (const Spread &now : spreadsOf(finding))
    if (const Spread *then = counterpart(known, now);
        then && failsFarMore(now, *then))
      return llvm::formatv("only {0} of {1} inputs failed", then->failing,
                           then->trials);
  return "";
}

} // namespace bittrue
