#include "support/dataflow/Traffic.h"

#include <algorithm>

namespace bittrue {

void Traffic::clear() {
  groups.clear();
  fifos.clear();
  processes.assign(1, {});
  digest = events = 0;
}

Traffic::Id Traffic::open(const Group &group, uint64_t items) {
  // The FIFOs of a declaration are mostly opened one after another.
  auto known =
      std::find_if(groups.rbegin(), groups.rend(), [&](const Group &each) {
        return each.place == group.place && each.name == group.name &&
               each.depth == group.depth;
      });
  Id number = groups.rend() - known - 1;
  if (known == groups.rend()) {
    number = groups.size();
    groups.push_back(group);
  }
  for (uint64_t each : {group.place, group.depth, items})
    mix(each);
  fifos.push_back({number, items});
  return fifos.size() - 1;
}

void Traffic::record(Id process, Event event) {
  mix(uint64_t{process} << 32 | event.number << 2 | event.kind);
  if (++events <= mostEvents)
    processes[process].events.push_back(event);
}

Traffic::Id Traffic::spawn(Id parent, std::string_view name, uint64_t place,
                           uint64_t call) {
  Id child = processes.size();
  Process &above = processes[parent];
  above.hasChildren = true;
  processes.push_back(
      {name, place, call, parent, above.level + 1, above.joins});
  record(parent, {Event::Spawn, child});
  return child;
}

void Traffic::join(Id process) {
  ++processes[process].joins;
  record(process, {Event::Join, 0});
}

std::optional<Traffic::Id> Traffic::transfer(Id process, Id fifo, bool writes) {
  record(process, {writes ? Event::Put : Event::Get, fifo});
  Fifo &used = fifos[fifo];
  // It is below 0 while a read waits.
  used.items += writes ? 1 : -1;
  used.mostItems = std::max<int64_t>(used.mostItems, used.items);
  std::optional<Id> &end = used.ends[writes];
  if (end.value_or(process) != process) {
    const Process *ours = &processes[process], *theirs = &processes[*end];
    while (theirs->level > ours->level)
      theirs = &processes[theirs->parent];
    // A caller's own transfer must not hide that of one of its calls.
    if (theirs == ours)
      return std::nullopt;
    while (ours->level > theirs->level)
      ours = &processes[ours->parent];
    while (ours->parent != theirs->parent) {
      ours = &processes[ours->parent];
      theirs = &processes[theirs->parent];
    }
    if (ours->epoch == theirs->epoch && ours->call != theirs->call)
      return end;
  }
  end = process;
  return std::nullopt;
}

} // namespace bittrue
