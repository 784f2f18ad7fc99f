#include "support/dataflow/Depths.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace bittrue {
namespace {

class TrafficReplay {
public:
  using Id = Traffic::Id;

  /// It sees later changes to the depths.
  TrafficReplay(const Traffic &traffic, const Depths &depths)
      : traffic(traffic), depths(depths), next(traffic.processes.size()),
        children(next.size()), isJoining(next.size()),
        waiting(traffic.fifos.size()) {
    for (const Traffic::Fifo &fifo : traffic.fifos)
      items.push_back(fifo.firstItems);
  }

  /// Goes on as far as it can, and gives those that are left waiting.
  std::vector<Wait> run() {
    for (Id fifo = 0; fifo < waiting.size(); ++fifo)
      wake(fifo);
    while (!ready.empty()) {
      Id process = ready.back();
      ready.pop_back();
      advance(process);
    }
    std::vector<Wait> waits;
    for (Id fifo = 0; fifo < waiting.size(); ++fifo)
      for (Id process : waiting[fifo]) {
        const Traffic::Process &own = traffic.processes[process];
        waits.push_back({process, fifo,
                         own.events[next[process]].kind == Traffic::Event::Put,
                         own.name, own.place});
      }
    std::ranges::sort(waits, {}, &Wait::process);
    return waits;
  }

private:
  void wake(Id fifo) {
    ready.insert(ready.end(), waiting[fifo].begin(), waiting[fifo].end());
    waiting[fifo].clear();
  }

  void advance(Id process) {
    using enum Traffic::Event::Kind;
    const Traffic::Process &own = traffic.processes[process];
    for (size_t &at = next[process]; at < own.events.size(); ++at) {
      Traffic::Event::Kind kind = own.events[at].kind;
      Id number = own.events[at].number;
      if (kind == Spawn) {
        ++children[process];
        ready.push_back(number);
      } else if (kind == Join) {
        if (children[process])
          break;
      } else if (const Traffic::Fifo &fifo = traffic.fifos[number];
                 !fifo.isLoose) {
        if (kind == Put ? items[number] >= depths[fifo.group]
                        : items[number] == 0)
          return waiting[number].push_back(process);
        items[number] += kind == Put ? 1 : -1;
        wake(number);
      }
    }
    isJoining[process] = children[process] > 0;
    if (!isJoining[process] && process && --children[own.parent] == 0 &&
        isJoining[own.parent]) {
      isJoining[own.parent] = false;
      ready.push_back(own.parent);
    }
  }

  const Traffic &traffic;
  const Depths &depths;
  std::vector<size_t> next, children;
  std::vector<bool> isJoining;
  std::vector<uint64_t> items;
  std::vector<std::vector<Id>> waiting;
  std::vector<Id> ready = {0};
};

/// Brings each depth down as far as it goes, but not below its `least`.
void tighten(const Traffic &traffic, const Depths &least, Depths &depths) {
  size_t events = std::transform_reduce(
      traffic.processes.begin(), traffic.processes.end(),
      traffic.fifos.size() + 1, std::plus(),
      [](const Traffic::Process &each) { return each.events.size(); });
  size_t replays = std::max<size_t>((size_t{1} << 29) / events, 64);
  for (size_t group = 0; group < depths.size(); ++group) {
    uint64_t low = least[group], high = depths[group];
    // Many were raised for nothing, so the lowest is tried first.
    for (depths[group] = low; low < high && replays;
         --replays, depths[group] = std::midpoint(low, high))
      if (findDeadlock(traffic, depths).empty())
        high = depths[group];
      else
        low = depths[group] + 1;
    depths[group] = high;
  }
}

/// Joins the first few, and counts the others.
std::string listSome(const std::vector<std::string> &parts,
                     const char *separator) {
  constexpr size_t most = 6;
  std::string text;
  for (size_t index = 0; index < std::min(parts.size(), most); ++index)
    text += (index ? separator : "") + parts[index];
  if (parts.size() > most)
    text +=
        separator + ("and " + std::to_string(parts.size() - most) + " more");
  return text;
}

std::string groupName(const Traffic &traffic, Traffic::Id fifo) {
  return std::string(traffic.groups[traffic.fifos[fifo].group].name);
}

} // namespace

Depths declaredDepths(const Traffic &traffic) {
  Depths depths;
  for (const Traffic::Group &group : traffic.groups)
    depths.push_back(group.depth);
  return depths;
}

std::vector<Wait> findDeadlock(const Traffic &traffic, const Depths &depths) {
  return TrafficReplay(traffic, depths).run();
}

bool deepen(const Traffic &traffic, Depths &depths) {
  Depths least = depths;
  TrafficReplay replay(traffic, depths);
  for (std::vector<Wait> waits; !(waits = replay.run()).empty();) {
    std::vector<Traffic::Id> full, belowDeclared;
    for (const Wait &wait : waits)
      if (Traffic::Id group = traffic.fifos[wait.fifo].group; wait.writes)
        (depths[group] < traffic.groups[group].depth ? belowDeclared : full)
            .push_back(group);
    if (full.empty() && belowDeclared.empty())
      return false;
    Traffic::Id group =
        std::ranges::min(belowDeclared.empty() ? full : belowDeclared, {},
                         [&](Traffic::Id each) { return depths[each]; });
    depths[group] = std::min(
        2 * depths[group],
        belowDeclared.empty() ? UINT64_MAX : traffic.groups[group].depth);
  }
  tighten(traffic, least, depths);
  return true;
}

std::string describeWait(const Traffic &traffic, const Wait &wait) {
  return std::string(wait.name) +
         (wait.writes ? " waits to write " : " waits to read ") +
         groupName(traffic, wait.fifo) +
         (wait.writes
              ? ", which is full at depth " +
                    std::to_string(
                        traffic.groups[traffic.fifos[wait.fifo].group].depth)
              : ", which is empty");
}

std::string describeDeadlock(const Traffic &traffic, std::vector<Wait> &waits) {
  std::map<Traffic::Id, Wait> unseen;
  for (const Wait &wait : waits)
    unseen.emplace(wait.process, wait);
  std::vector<Wait> chain;
  std::optional<Traffic::Id> next = waits.front().process;
  while (next && unseen.contains(*next)) {
    const Wait &wait = chain.emplace_back(unseen.extract(*next).mapped());
    next = traffic.fifos[wait.fifo].ends[!wait.writes];
  }

  // Without the other end of a FIFO, any of the waits may be the cause.
  std::string ending;
  if (auto cycle = std::ranges::find(chain, next, &Wait::process);
      cycle != chain.end()) {
    waits.assign(cycle, chain.end());
    ending = waits.size() > 1 ? "; each waits for the next" : "";
  } else if (next && !traffic.processes[*next].hasChildren) {
    waits = {chain.back()};
    ending = ", and " + std::string(traffic.processes[*next].name) +
             (chain.back().writes ? " reads" : " writes") + " no more";
  }
  std::vector<std::string> parts;
  parts.reserve(waits.size());
  for (const Wait &wait : waits)
    parts.push_back(describeWait(traffic, wait));
  return listSome(parts, "; ") + ending;
}

std::string adviseDepths(const Traffic &traffic, const Depths &depths) {
  Depths enough = depths;
  if (!traffic.isWhole() || !deepen(traffic, enough))
    return "";
  std::vector<std::string> parts;
  for (size_t group = 0; group < depths.size(); ++group)
    if (enough[group] > depths[group])
      parts.push_back(std::string(traffic.groups[group].name) + " a depth of " +
                      std::to_string(enough[group]));
  return parts.empty() ? "" : "give " + listSome(parts, ", ");
}

std::string describeSharing(const Traffic &traffic, const Wait &transfer,
                            Traffic::Id rival) {
  std::string first(traffic.processes[rival].name),
      second(traffic.processes[transfer.process].name);
  return groupName(traffic, transfer.fifo) +
         (transfer.writes ? " has two writers" : " has two readers") +
         " that run at once: " +
         (first == second ? "two calls of " + first : first + " and " + second);
}

} // namespace bittrue
