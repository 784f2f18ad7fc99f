// The samples of a data set as trials.
#pragma once

#include "check/inputs/TrialSource.h"
#include "data/DataSet.h"

namespace bittrue {

class SampleSource final : public TrialSource {
public:
  /// Gives the first `most`. With `unwraps`, an argument that has wrapped comes
  /// in a type that holds its numbers.
  explicit SampleSource(const DataSet &data, size_t most = SIZE_MAX,
                        bool unwraps = false)
      : data(data), end(std::min(most, data.size())), unwraps(unwraps) {}

  std::vector<Trial> next(size_t count) override;
  llvm::Error failure() override;

private:
  const DataSet &data;
  size_t end, handedOut = 0;
  bool unwraps;
  std::optional<Note> refusal;
};

} // namespace bittrue
