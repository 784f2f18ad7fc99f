#include "sim/csim/host/Dataflow.h"

#include "sim/csim/Protocol.h"
#include "sim/csim/host/Faults.h"
#include "sim/csim/host/Tasks.h"
#include "support/dataflow/Depths.h"

#include <bit>
#include <map>
#include <unordered_map>
#include <utility>

namespace csim::host {
namespace {

using bittrue::Depths;
using bittrue::Traffic;
using bittrue::Wait;

/// What the vendor gives a stream that states none.
constexpr uint64_t defaultDepth = 2;

/// The streams in a variable.
struct Declaration {
  const char *end = nullptr, *name = "a stream";
  int64_t depth = unknownDepth;
  Site site = {};
};

struct Channel {
  Traffic::Id fifo;
  Waiting readers = {};
};

struct Flow {
  std::map<const char *, Declaration> declarations;
  std::unordered_map<const void *, Channel> channels;
  /// For each group of the traffic, whether it has the default depth.
  std::vector<bool> isDefault;
  /// For each process: whether its calls become processes in hardware.
  std::vector<bool> isInlined = {false};
  /// For each FIFO, where it was last read and written.
  std::vector<std::array<Site, 2>> sites;
  /// By the process.
  std::map<Traffic::Id, Wait> waits;
  Traffic::Id process = 0;
  bool hasWaited = false;
};
Flow flow;
Traffic traffic;

uint64_t placeOf(Site site) { return std::bit_cast<uint64_t>(site); }

Fault streamFault(Fault::Rule rule, uint64_t place, const std::string &text,
                  const std::string &fix = "") {
  Fault fault{rule, false, std::bit_cast<Site>(place)};
  text.copy(fault.text, sizeof fault.text - 1);
  fix.copy(fault.fix, sizeof fault.fix - 1);
  return fault;
}

Declaration declarationOf(const void *stream) {
  auto after = flow.declarations.upper_bound(static_cast<const char *>(stream));
  return after != flow.declarations.begin() &&
                 stream < std::prev(after)->second.end
             ? std::prev(after)->second
             : Declaration{.site = csim_site};
}

Channel &channelOf(const void *stream, size_t items, int64_t typesDepth) {
  auto [entry, isNew] = flow.channels.try_emplace(stream);
  if (!isNew)
    return entry->second;
  Declaration own = declarationOf(stream);
  int64_t depth = own.depth == 0 || !own.end
                      ? (typesDepth ? typesDepth : own.depth)
                      : own.depth;
  entry->second.fifo = traffic.open(
      {own.name, depth > 0 ? depth : defaultDepth, placeOf(own.site)}, items);
  Traffic::Fifo &fifo = traffic.fifos.back();
  fifo.isLoose = depth < 0 || items > 0;
  flow.sites.emplace_back();
  flow.isDefault.resize(traffic.groups.size());
  flow.isDefault[fifo.group] = depth <= 0;
  return entry->second;
}

/// Lets the other tasks run during `body`.
void takeTurns(auto body) {
  Traffic::Id process = flow.process;
  Site site = csim_site;
  body();
  flow.process = process;
  csim_site = site;
}

void awaitItem(Channel &channel, const size_t &items) {
  Wait wait{flow.process, channel.fifo, false,
            traffic.processes[flow.process].name, placeOf(csim_site)};
  if (!flow.process)
    wait.name = "the top function";
  flow.waits[flow.process] = wait;
  takeTurns([&] {
    while (items == 0)
      waitAmong(channel.readers);
  });
  flow.waits.erase(flow.process);
  if (!std::exchange(flow.hasWaited, true))
    remark(streamFault(
        Fault::EmptyInOrder, wait.place,
        std::string(traffic.groups[traffic.fifos[wait.fifo].group].name)));
}

void endStream(const void *stream, size_t items) {
  flow.channels.erase(stream);
  if (!items)
    return;
  Declaration own = declarationOf(stream);
  Fault fault = streamFault(Fault::Leftover, placeOf(own.site), own.name);
  fault.numbers[0] = static_cast<int64_t>(items);
  remark(fault);
}

/// Only the transfers of a call that is one process in hardware have an order.
void loosenFifos() {
  for (size_t process = 0; process < traffic.processes.size(); ++process)
    if (traffic.processes[process].hasChildren || flow.isInlined[process])
      for (Traffic::Event event : traffic.processes[process].events)
        if (event.kind <= Traffic::Event::Put)
          traffic.fifos[event.number].isLoose = true;
}

/// An error for depths that the source states. The tool's flags may change the
/// others, so those give a warning.
std::optional<Fault> findShallowStream() {
  loosenFifos();
  Depths assumed = bittrue::declaredDepths(traffic), stated = assumed;
  if (bittrue::findDeadlock(traffic, assumed).empty())
    return std::nullopt;
  for (size_t group = 0; group < stated.size(); ++group)
    if (flow.isDefault[group])
      stated[group] = Traffic::mostEvents;
  std::vector<Wait> waits = bittrue::findDeadlock(traffic, stated);
  bool isCertain = !waits.empty();
  if (!isCertain)
    waits = bittrue::findDeadlock(traffic, assumed);
  std::string text = bittrue::describeDeadlock(traffic, waits);
  return streamFault(
      isCertain ? Fault::Deadlock : Fault::DefaultDepth,
      placeOf(flow.sites[waits.front().fifo][waits.front().writes]), text,
      bittrue::adviseDepths(traffic, assumed));
}

} // namespace

void beginDataflow() {
  flow = {};
  traffic.clear();
}

void endDataflow(bool isStuck) {
  if (isStuck) {
    std::vector<Wait> waits;
    for (const auto &[process, wait] : flow.waits)
      waits.push_back(wait);
    std::string text = bittrue::describeDeadlock(traffic, waits);
    const Wait &first = waits.front();
    return noteStop(
        waits.size() > 1
            ? streamFault(Fault::Deadlock, first.place, text)
            : streamFault(
                  Fault::EmptyStream, first.place,
                  std::string(
                      traffic.groups[traffic.fifos[first.fifo].group].name)));
  }
  if (!isWatching() || traffic.processes.size() == 1 || !traffic.isWhole())
    return;
  // Most runs have the traffic of the one before.
  static std::optional<uint64_t> lastTraffic;
  static std::optional<Fault> fault;
  if (std::exchange(lastTraffic, traffic.hash()) != traffic.hash())
    fault = findShallowStream();
  if (fault && fault->isRemark())
    remark(*fault);
  else if (fault)
    noteStop(*fault);
}

} // namespace csim::host

using namespace csim::host;

void csim_declare_streams(const char *first, uint64_t bytes, const char *name,
                          int64_t depth) {
  std::map<const char *, Declaration> &all = flow.declarations;
  auto stale = all.lower_bound(first);
  if (stale != all.begin() && std::prev(stale)->second.end > first)
    --stale;
  all.erase(stale, all.lower_bound(first + bytes));
  all[first] = {first + bytes, name, depth, csim_site};
}

void csim_use_stream(const void *stream, int use, const size_t *items,
                     int depth) {
  using csim::Fault;
  if (!isWatching())
    return;
  if (use == csim::EndStream)
    return endStream(stream, *items);
  bool isEmptyRead = use == csim::ReadStream && *items == 0;
  if (traffic.processes.size() == 1) {
    if (isEmptyRead)
      stop(streamFault(Fault::EmptyStream, placeOf(csim_site),
                       declarationOf(stream).name));
    return;
  }
  Channel &channel = channelOf(stream, *items, depth);
  if (use == csim::PollStream) {
    traffic.fifos[channel.fifo].isLoose = true;
    return;
  }
  bool writes = use == csim::WriteStream;
  flow.sites[channel.fifo][writes] = csim_site;
  if (std::optional<Traffic::Id> rival =
          traffic.transfer(flow.process, channel.fifo, writes))
    stop(streamFault(
        Fault::SharedStream, placeOf(csim_site),
        bittrue::describeSharing(
            traffic, {flow.process, channel.fifo, writes, {}, 0}, *rival)));
  if (writes)
    wakeAll(channel.readers);
  else if (isEmptyRead)
    awaitItem(channel, *items);
}

void csim_fork(void (*body)(void *), void *arguments, const char *name,
               int isInlined) {
  if (!isWatching())
    return body(arguments);
  takeTurns([&] {
    flow.process = traffic.spawn(flow.process, name, placeOf(csim_site),
                                 traffic.processes.size());
    flow.isInlined.push_back(isInlined);
    spawn(body, arguments);
  });
}

void csim_join() {
  const Traffic::Process &own = traffic.processes[flow.process];
  if (!isWatching() || !own.hasChildren ||
      (!own.events.empty() && own.events.back().kind == Traffic::Event::Join))
    return;
  traffic.join(flow.process);
  takeTurns(join);
}
