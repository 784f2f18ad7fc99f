#include "check/compare/Spread.h"

#include "data/Float.h"
#include "data/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <set>

namespace bittrue {

static std::string hashOfTensors(llvm::ArrayRef<Tensor> tensors) {
  std::string parts;
  for (const Tensor &tensor : tensors)
    parts += shapeName(tensor.shape()) + ":" +
             llvm::utohexstr(llvm::xxh3_64bits(tensor.bytes()));
  return llvm::utohexstr(llvm::xxh3_64bits(parts), /*LowerCase=*/true);
}

Trait traitOf(llvm::StringRef key) {
  return *llvm::find_if(
      allTraits, [&](Trait trait) { return key.starts_with(trait.prefix); });
}

std::vector<uint64_t> countsOf(const Spread &spread, Trait trait) {
  std::vector<uint64_t> counts;
  for (const auto &[key, count] : spread.values)
    if (traitOf(key) == trait)
      counts.push_back(count);
  return counts;
}

constexpr uint64_t mostSamples = 32;

static void addWrongValue(Spread &spread, const Trial &trial,
                          const std::string &wrong) {
  if (spread.failing++ < mostSamples)
    spread.samples[hashOfTensors(trial)] = wrong;
  if (spread.values.contains(wrong) ||
      countsOf(spread, firstWrongValue).size() <= firstWrongValue.most)
    ++spread.values[wrong];
}

/// Floats count only if they are further apart than rounding, which changes
/// with the machine, would take them.
static bool isWrongCell(const Tensor &ours, const Tensor &theirs, size_t cell) {
  if (!ours.isWritten(cell))
    return false;
  if (!theirs.isWritten(cell))
    return true;
  if (!ours.type().isFloat())
    return ours.type() == theirs.type() && ours.type().width <= 64
               ? ours.word(cell) != theirs.word(cell)
               : ours.integer(cell) != theirs.integer(cell);
  double own = floatValue(ours.word(cell), ours.type()),
         other = floatValue(theirs.word(cell), theirs.type());
  return std::isnan(own) != std::isnan(other) ||
         std::isinf(own) != std::isinf(other) ||
         std::abs(own - other) > std::abs(own) / 64;
}

/// Looks at every wrong cell, since a frequent fault hides all that follow it.
static void addTraits(Spread &spread, const Trial &trial, const Tensor &ours,
                      const Tensor &theirs) {
  struct Tally {
    Trait trait;
    size_t known;
    std::set<BigInt> numbers = {};
    bool hasRoom() const {
      return std::max(known, numbers.size()) <= trait.most;
    }
  };
  auto tally = [&](Trait trait) {
    return Tally{trait, countsOf(spread, trait).size()};
  };
  Tally cells = tally(wrongCell), results = tally(wrongResult),
        errors = tally(wrongBy);
  bool isExact = !ours.type().isFloat(),
       isSample = isExact && spread.failing <= mostSamples;
  Tensor wrong = isSample ? ours : Tensor();
  for (size_t cell = 0; cell < ours.size() &&
                        (isSample || cells.hasRoom() ||
                         (isExact && (results.hasRoom() || errors.hasRoom())));
       ++cell) {
    if (!isWrongCell(ours, theirs, cell))
      continue;
    if (cells.hasRoom())
      cells.numbers.insert(cell);
    if (!isExact || !theirs.isWritten(cell))
      continue;
    BigInt result = theirs.integer(cell);
    if (isSample)
      wrong.setBits(cell, result);
    if (results.hasRoom())
      results.numbers.insert(result);
    if (errors.hasRoom())
      errors.numbers.insert(result - ours.integer(cell));
  }
  if (isSample)
    spread.samples[hashOfTensors(trial) + " whole"] = hashOfTensors(wrong);
  for (const Tally *each : {&cells, &results, &errors})
    for (const BigInt &number : each->numbers)
      ++spread.values[each->trait.prefix.str() + number.str()];
}

void addFailure(Spread &spread, const Trial &trial, const Outcome &reference,
                const Outcome &outcome, const Difference &difference) {
  using enum Difference::Kind;
  if (difference.kind == Shape || difference.kind == Failure ||
      difference.output == reference.outputs.size())
    return addWrongValue(spread, trial,
                         outcome.finding ? outcome.finding->rule : "differs");
  auto shown = [&](const Outcome &side) {
    return formatJson(toJson(side.outputs[difference.output], difference.cell));
  };
  addWrongValue(spread, trial, shown(outcome) + " for " + shown(reference));
  const Tensor &ours = reference.outputs[difference.output],
               &theirs = outcome.outputs[difference.output];
  if (difference.kind == Value &&
      ours.type().isFloat() == theirs.type().isFloat())
    addTraits(spread, trial, ours, theirs);
}

void addFailure(Spread &spread, const Trial &trial, const Tensor &output) {
  addWrongValue(spread, trial, hashOfTensors(output));
}

void addSamples(const SampleErrors &errors, Finding &finding) {
  if (!errors.differing)
    return;
  Explanation &explanation = explanationOf(finding);
  explanation.samples = errors;
  explanation.spreads.back().runs = errors.runs;
  explanation.spreads.back().largest =
      std::min(errors.largest, std::numeric_limits<double>::max());
}

} // namespace bittrue
