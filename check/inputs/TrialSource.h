// Where the inputs of a check come from.
#pragma once

#include "data/Outcome.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace bittrue {

class TrialSource {
public:
  virtual ~TrialSource() = default;

  /// Up to `count` further trials; none once the source is used up. The
  /// sequence does not depend on how it is cut into calls.
  virtual std::vector<Trial> next(size_t count) = 0;

  /// Why it has ended early, if it has.
  virtual llvm::Error failure() { return llvm::Error::success(); }

  /// Whether the trials handed out so far are all the inputs that there are.
  virtual bool coveredEverything() const { return false; }

  /// In steps of the interpreter, as far as the sizes of trials make them
  /// longer than the kernel's text says.
  struct Cost {
    uint64_t longest = 0, total = 0;
  };
  virtual Cost cost() { return {}; }

  /// Given candidates, the index of the first that still shows the fault.
  using FirstFailing =
      llvm::function_ref<std::optional<size_t>(llvm::ArrayRef<Trial>)>;

  /// A trial as small as can be found that still fails, after trying at most
  /// `attempts` candidates.
  virtual Trial shrink(Trial trial, FirstFailing /*firstFailing*/,
                       size_t /*attempts*/) {
    return trial;
  }
};

} // namespace bittrue
