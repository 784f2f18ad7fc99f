// Finds the depths that the FIFOs of many runs need.
#pragma once

#include "interp/machine/Machine.h"
#include "interp/observe/Meter.h"

#include <mutex>

namespace bittrue::interp {

class StreamNeeds {
public:
  /// After a run, on any thread.
  void add(const Machine &machine);
  /// In the order of the file.
  std::vector<StreamProfile> all() const;

private:
  std::mutex mutex;
  /// By their site.
  std::map<uint64_t, StreamProfile> streams;
  std::optional<uint64_t> lastTraffic;
};

} // namespace bittrue::interp
