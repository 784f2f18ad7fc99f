#include "interp/observe/StreamNeeds.h"

namespace bittrue::interp {

void StreamNeeds::add(const Machine &machine) {
  const Traffic &traffic = machine.streams.traffic;
  if (traffic.fifos.empty())
    return;
  std::scoped_lock lock(mutex);
  if (std::exchange(lastTraffic, traffic.hash()) == traffic.hash())
    return;
  Depths depths;
  for (const auto &[name, depth, site] : traffic.groups) {
    llvm::StringRef bare =
        llvm::StringRef(name).split('\'').second.rsplit('\'').first;
    depths.push_back(
        streams
            .try_emplace(
                site,
                StreamProfile{bare.empty() ? std::string(name) : bare.str(),
                              machine.program.sites[site].location, depth})
            .first->second.needs);
  }
  // Where there is no replay, what was held at once will do.
  for (const Traffic::Fifo &fifo : traffic.fifos)
    if (fifo.isLoose || !traffic.isWhole())
      depths[fifo.group] = std::max(depths[fifo.group], fifo.mostItems);
  if (traffic.isWhole() && !deepen(traffic, depths))
    return;
  for (auto [group, depth] : llvm::zip(traffic.groups, depths))
    streams.at(group.place).needs = depth;
}

std::vector<StreamProfile> StreamNeeds::all() const {
  std::vector<StreamProfile> list;
  llvm::append_range(list, llvm::make_second_range(streams));
  std::ranges::sort(list, {}, &StreamProfile::location);
  return list;
}

} // namespace bittrue::interp
