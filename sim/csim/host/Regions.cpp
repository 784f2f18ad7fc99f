#include "sim/csim/host/Regions.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace csim::host {
namespace {

/// The globals, the ports, then the locals in the order of their calls.
thread_local std::vector<Region> regions;
thread_local size_t lasting = 0;

} // namespace

void setRegions(std::span<const Region> ports, const Region *globals) {
  regions.clear();
  for (; globals && globals->first; ++globals)
    regions.push_back(*globals);
  regions.insert(regions.end(), ports.begin(), ports.end());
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
  regions.push_back({first, bytes, name});
}

void csim_leave(const char *first) {
  for (bool isFound = false; !isFound && regions.size() > lasting;
       regions.pop_back())
    isFound = regions.back().first == first;
}
