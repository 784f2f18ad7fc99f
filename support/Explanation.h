// Why a finding came about, and how to mend it. docs/explaining.md describes
// it.
#pragma once

#include "support/Finding.h"

#include <map>

namespace bittrue {

/// A value as a number and as bits, the highest first. Both are `?` for poison.
struct Reading {
  /// Whose it is: an engine's name, or empty for an operand.
  std::string name = {};
  std::string number = {}, bits = {};
};

/// One execution of an op.
struct Step {
  Location location = {};
  /// The frontend's source, where the op has a `loc`.
  std::optional<Location> source = {};
  /// The op, and the user's name for its buffer or value if there is one.
  std::string op = {}, label = {};
  /// The loop counters and the calls around it, the innermost first: `i = 2`,
  /// `@stage called from k.mlir:9:5`.
  std::vector<std::string> context = {};
  std::vector<Reading> operands = {};
  /// The interpreter's first.
  std::vector<Reading> results = {};
};

/// Where two engines differ in a tensor, seen as a matrix of its last axis by
/// all the others.
struct DifferenceMap {
  std::vector<int64_t> shape = {};
  uint64_t differing = 0;
  /// At most 64 rows of 64 digits. Each stands for a block of cells: 0 if none
  /// of them differs, up to 9 if all do.
  std::vector<std::string> rows = {};
};

/// A change to the user's text.
struct Mend {
  /// In the imperative: `use arith.extui`.
  std::string description = {};
  unsigned line = 0;
  /// The whole of that line as it should be, without its ending.
  std::string text = {};
};

/// How one engine's fault shows in one output, over all trials. A wrong value
/// is that of the first cell that differs: `127 for -128`.
struct Spread {
  static constexpr size_t fewValues = 16;

  /// The file of the kernel.
  std::string kernel = {};
  std::string engine = {}, output = {};
  uint64_t failing = 0, trials = 0;
  bool isExhaustive = false;
  /// How many trials gave each wrong value. More than `fewValues` of them are
  /// only the first.
  std::map<std::string, uint64_t> values = {};
  /// The wrong value of each of the first trials, by a hash of its input.
  std::map<std::string, std::string> samples = {};
  /// In a data set, as SampleErrors has them.
  std::vector<uint64_t> runs = {};
  double largest = 0;
};

/// How one output differs over the samples of a data set.
struct SampleErrors {
  static constexpr uint64_t mostBins = 240;

  uint64_t samples = 0;
  uint64_t differing = 0, first = 0, worst = 0;
  /// The absolute error of the worst.
  double largest = 0;
  /// The same for each of some equal runs of samples; none where all agree.
  std::vector<std::optional<double>> bins = {};
  /// For each run of samples that differ, its first and the one after its last.
  std::vector<uint64_t> runs = {};

  /// The samples must come in order.
  void add(uint64_t sample, double error) {
    if (differing++ == 0)
      first = worst = sample;
    if (error > largest)
      std::tie(worst, largest) = std::pair(sample, error);
    if (runs.empty() || runs.back() < sample)
      runs.insert(runs.end(), 2, sample);
    runs.back() = sample + 1;
    bins.resize(std::min(samples, mostBins));
    std::optional<double> &bin = bins[sample * bins.size() / samples];
    bin = std::max(bin.value_or(0), error);
  }
};

/// How far the integers of one tensor are from another side's, over all
/// samples. A step is the distance between two neighbouring integers.
struct Distance {
  /// Differences beyond this many steps are counted as this many.
  static constexpr int64_t widest = 16;

  uint64_t samples = 0, differingSamples = 0, cells = 0, differingCells = 0;
  uint64_t largestSteps = 0;
  /// How many cells the other side has that many steps higher, but for 0.
  std::map<int64_t, uint64_t> steps = {};
  /// The energy of the real numbers, and of their differences.
  double signal = 0, noise = 0;
  /// If the tensor is a row of scores: in how many samples another is highest.
  std::optional<uint64_t> classChanges = {};
};

/// How a fault shows in one layer of a network.
struct LayerDistance {
  std::string name = {};
  Location location = {};
  /// With all that the layers before it have passed on.
  Distance total = {};
  /// Whether it differs when both sides give it the same inputs.
  bool isAtFault = false;
};

struct Explanation {
  /// Where the engines part, then the way to the output; or, unless `diverges`,
  /// only how the interpreter, or else `program`, computed that output.
  std::vector<Step> steps = {};
  bool diverges = false;
  /// Set if the steps are those of a transformed program: what it is called.
  std::string program = {};
  /// What the original has in the place of the first of them.
  std::optional<Step> counterpart = {};
  /// How many steps are left out after the second.
  uint64_t omitted = 0;
  /// A hypothesis that a rerun has borne out, as a sentence without its full
  /// stop.
  std::string cause = {};
  /// Of a cause for the user's answers: whether nothing else that was tried
  /// gives them, and they are too many to fit by chance.
  std::optional<bool> isSure = {};
  /// Other hypotheses that give the same answers.
  std::vector<std::string> otherCauses = {};
  /// A value for `--rounding` under which the answers agree.
  std::string rounding = {};
  std::optional<Distance> distance = {};
  std::vector<LayerDistance> layers = {};
  /// Whether `layers` are from the user's dumps, and not from the cause.
  bool areLayersMeasured = false;
  /// Why there are no steps.
  std::string remark = {};
  /// Each engine's value of the example's cell.
  std::vector<Reading> output = {};
  std::optional<DifferenceMap> map = {};
  std::optional<SampleErrors> samples = {};
  /// The IR on each side of the guilty pass.
  std::string before = {}, after = {};
  /// Alternatives, the likeliest first.
  std::vector<Mend> mends = {};
  /// One for each engine and output that the finding stands for.
  std::vector<Spread> spreads = {};
};

/// The finding's own explanation, to be added to.
inline Explanation &explanationOf(Finding &finding) {
  auto own = finding.explanation
                 ? std::make_shared<Explanation>(*finding.explanation)
                 : std::make_shared<Explanation>();
  finding.explanation = own;
  return *own;
}

} // namespace bittrue
