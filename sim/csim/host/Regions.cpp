#include "sim/csim/host/Regions.h"

#include "sim/csim/host/Tasks.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace csim::host {
namespace {

struct Entry : Region {
  size_t task = 0;
};

/// The globals, the ports, then the locals in the order of their calls.
thread_local std::vector<Entry> regions;
thread_local size_t lasting = 0;

} // namespace

void setRegions(std::span<const Region> ports, const Region *globals) {
  regions.clear();
  for (; globals && globals->first; ++globals)
    regions.push_back({*globals});
  for (const Region &port : ports)
    regions.push_back({port});
  lasting = regions.size();
}

} // namespace csim::host

using csim::Region;
using csim::host::lasting;
using csim::host::regions;

const Region *csim_region(const char *pointer) {
  static constexpr Region nothing{}, everything{nullptr, UINT64_MAX, nullptr};
  auto found =
      std::find_if(regions.rbegin(), regions.rend(), [&](const Region &each) {
        return std::bit_cast<uintptr_t>(pointer) -
                   std::bit_cast<uintptr_t>(each.first) <=
               each.bytes;
      });
  if (found != regions.rend())
    return &*found;
  return pointer ? &everything : &nothing;
}

void csim_enter(const char *first, uint64_t bytes, const char *name) {
  regions.push_back({{first, bytes, name}, csim::host::currentTask()});
}

void csim_leave(const char *first) {
  // The locals of tasks that wait may lie among those of this one.
  size_t task = csim::host::currentTask();
  for (size_t at = regions.size(); at-- > lasting;) {
    if (regions[at].task != task)
      continue;
    bool isFound = regions[at].first == first;
    regions.erase(regions.begin() + static_cast<ptrdiff_t>(at));
    if (isFound)
      return;
  }
}
