#include "check/inputs/SampleSource.h"

namespace bittrue {

std::vector<Trial> SampleSource::next(size_t count) {
  // The caller cannot know how large a trial with dynamic sizes is.
  constexpr size_t mostBytes = 32 << 20;
  std::vector<Trial> trials;
  for (size_t bytes = 0;
       trials.size() < count && handedOut < end && bytes < mostBytes;) {
    std::vector<FittedInput> inputs;
    llvm::handleAllErrors(data.fitted(handedOut++).moveInto(inputs),
                          [&](const LocatedError &error) {
                            refusal = {error.text, error.location};
                          });
    if (refusal)
      return {};
    Trial &trial = trials.emplace_back();
    trial.reserve(inputs.size());
    for (FittedInput &input : inputs) {
      trial.push_back(std::move(unwraps && input.unwrapped ? *input.unwrapped
                                                           : input.held));
      bytes += trial.back().bytes().size();
    }
  }
  return trials;
}

llvm::Error SampleSource::failure() {
  return refusal ? refuse(refusal->location, refusal->message)
                 : llvm::Error::success();
}

} // namespace bittrue
