// Trials of a kernel whose sizes or loop counts are up to its caller.
#pragma once

#include "check/inputs/Inputs.h"
#include "check/inputs/SizePlan.h"
#include "check/inputs/Thresholds.h"

namespace bittrue {

class SizedTrials {
public:
  /// Null where the kernel has no such sizes, or takes none that were tried.
  /// The arguments but for `options` must outlive it.
  static std::unique_ptr<SizedTrials>
  make(const Kernel &kernel, llvm::ArrayRef<Port> ports,
       llvm::ArrayRef<Domain> domains, const Generator &generator,
       const InputOptions &options, llvm::ArrayRef<Landmark> landmarks);

  /// How many trials there are that each bring sizes of their own.
  size_t pioneers() const {
    return plan.varied.size() + plan.stray.has_value();
  }
  Trial pioneer(size_t number);

  /// Alters a trial that has its sizes, by its index, and says whether indices
  /// are to stay as it left them.
  using Finish = llvm::function_ref<bool(uint64_t, Trial &)>;
  /// The generator's trials from `first` on, with the planned sizes. One that
  /// is undefined on them gets plain sizes instead, so that what is reported of
  /// it is not the fault of sizes that the kernel was never meant to take.
  std::vector<Trial> ordinary(uint64_t first, size_t count, Finish finish);

  bool isDynamic() const { return probe.variables.front().axis.has_value(); }
  TrialSource::Cost cost(uint64_t trials);

  /// As `TrialSource::shrink`. Sizes shrink one way at a time, and stay such as
  /// the kernel takes.
  Trial shrink(Trial trial, TrialSource::FirstFailing firstFailing,
               size_t attempts);

private:
  SizedTrials(SizeProbe probe, llvm::ArrayRef<Port> ports,
              llvm::ArrayRef<Domain> domains, const Generator &generator,
              uint64_t seed)
      : probe(std::move(probe)), ports(ports), domains(domains),
        generator(generator), seed(seed) {}

  /// In which trials the values of an argument follow the sizes.
  enum class Tie {
    Never,
    /// A count or an index that no dynamic size bears on.
    Sometimes,
    /// An index into a dynamic size: in all but wild trials.
    Index,
    /// It says how much of an array of dynamic size there is: in all trials.
    Length
  };
  /// `roomy` are sizes that the kernel takes, and larger than the least.
  void findTies(const Sizes &roomy);
  std::vector<bool> variedWays(const Kernel &kernel,
                               const InputOptions &options, const Sizes &roomy);
  void tie(const Sizes &sizes, Tie least, uint64_t salt, Trial &trial) const;
  Trial draw(uint64_t index, const Sizes &sizes, bool isPlain,
             Finish finish) const;
  uint64_t runOf(uint64_t index) const;
  const Sizes *variedSizes(uint64_t index) const;
  uint64_t stepLimit(const Sizes &sizes);

  SizeProbe probe;
  llvm::ArrayRef<Port> ports;
  llvm::ArrayRef<Domain> domains;
  const Generator &generator;
  uint64_t seed;
  uint64_t mostSteps = UINT64_MAX;
  /// Trials in a row that share their sizes, and so run side by side.
  uint64_t runLength = 8;
  std::optional<SizeSpace> space;
  SizePlan plan;
  /// Those of the varied sizes that many trials can be afforded of.
  std::vector<Sizes> cheap;
  /// For each variable.
  std::vector<Tie> ties;
};

} // namespace bittrue
