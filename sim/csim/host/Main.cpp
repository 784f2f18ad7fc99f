// `csim LIBRARY [timed|CARRIERS]`: hosts the kernels of a compiled library, and
// runs the trials that come on standard input. See sim/csim/Protocol.h.
#include "sim/csim/Protocol.h"
#include "sim/csim/host/Carriers.h"
#include "sim/csim/host/Conversions.h"
#include "sim/csim/host/Dataflow.h"
#include "sim/csim/host/Faults.h"
#include "sim/csim/host/Library.h"
#include "sim/csim/host/Memory.h"
#include "sim/csim/host/PortStreams.h"
#include "sim/csim/host/Regions.h"
#include "sim/csim/host/Tasks.h"
#include "support/process/Confine.h"

#include <cstdio>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <memory>
#include <mutex>
#include <optional>
#include <unistd.h>
#include <utility>

namespace csim::host {
namespace {

FILE *requests, *replies;
std::string reply;
int64_t fuel = INT64_MAX;

/// Moves the pipes out of the way of the kernel's own printf and scanf.
void takeStandardStreams() {
  requests = fdopen(dup(STDIN_FILENO), "r");
  replies = fdopen(dup(STDOUT_FILENO), "w");
  int nothing = open("/dev/null", O_RDWR);
  dup2(nothing, STDIN_FILENO);
  dup2(nothing, STDOUT_FILENO);
}

/// The host's work ends with its input. It skips the destructors of statics,
/// which every trial registers anew.
void read(void *into, size_t bytes) {
  if (std::fread(into, 1, bytes, requests) != bytes)
    _exit(0);
}

void append(const void *from, size_t bytes) {
  reply.append(static_cast<const char *>(from), bytes);
}

void append(Record::Kind kind, const Element &element, const Layout &value) {
  int64_t count = value.count();
  Record record{kind, element, value.rank, count * element.bytes};
  append(&record, sizeof record);
  append(value.sizes, value.rank * sizeof(int64_t));
  Layout dense = value;
  dense.makeRowMajor();
  bool isDense =
      std::equal(value.strides, value.strides + value.rank, dense.strides);
  int64_t run = isDense ? count : 1;
  for (int64_t index = 0; index < count; index += run)
    append(static_cast<char *>(value.base) +
               value.position(index) * element.bytes,
           run * element.bytes);
}

void append(const Fault &fault) {
  Record record{Record::Fault, {}, 0, sizeof fault};
  append(&record, sizeof record);
  append(&fault, sizeof fault);
}

void sendReply() {
  uint64_t length = reply.size();
  std::fwrite(&length, sizeof length, 1, replies);
  std::fwrite(reply.data(), 1, length, replies);
  std::fflush(replies);
  reply.clear();
}

int64_t nanosecondsOn(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

/// Where the argument itself is: the elements, a pointer to them, or a view.
void *argumentIn(Layout &port, Parameter::Passing passing) {
  if (passing == Parameter::Value || passing == Parameter::Reference)
    return port.base;
  return passing == Parameter::Pointer ? static_cast<void *>(&port.base)
                                       : &port;
}

bittrue::Garbage::Cell cellOf(const Element &element) {
  unsigned fractionBits = element.kind == Element::BFloat  ? 7
                          : element.kind != Element::Float ? 0
                          : element.width == 16            ? 10
                          : element.width == 32            ? 23
                                                           : 52;
  return {static_cast<size_t>(element.bytes),
          static_cast<unsigned>(element.width), element.isSigned != 0,
          fractionBits};
}

class Trials {
public:
  Trials(Library &library, bool isTimed)
      : library(library), bench(library.testbench()), isTimed(isTimed),
        ports(bench.count), addresses(bench.count), wanted(bench.count),
        elements(bench.count), memory(bench.count), streams(bench.count),
        regions(bench.count), contents(bench.count) {
    for (int index = 0; index < bench.count; ++index)
      names.push_back("#" + std::to_string(index));
  }

  void readNext() {
    read(&garbage, sizeof garbage);
    for (int index = 0; index < bench.count; ++index)
      readPort(index);
  }

  void run(bool isFresh) {
    if (library.globals())
      runWithChecks(isFresh);
    else
      runOnce();
    if (isTimed)
      append(&elapsed, sizeof elapsed);
  }

private:
  /// Gives the place in `reply` where the prints end and the outputs begin.
  size_t runOnce() {
    beginDataflow();
    csim_fuel = fuel;
    bool hasEnded = runTasks(
        [](void *trials) { static_cast<Trials *>(trials)->callWithStreams(); },
        this);
    trips = fuel - std::exchange(csim_fuel, INT64_MAX);
    if (!hasEnded && !isWatching()) {
      std::fputs("every task waits on a stream\n", stderr);
      _exit(deadlocked);
    }
    endDataflow(!hasEnded);
    size_t printed = reply.size();
    for (int index = 0; index < bench.count; ++index)
      if (wanted[index] && streams[index])
        for (std::string &items : streams[index]->taken)
          append(Record::Output, elements[index],
                 {items.data(), 0, 1, {std::ssize(items)}, {1}});
      else if (wanted[index])
        append(Record::Output, elements[index], ports[index]);
    return printed;
  }

  /// Running a call of a sequence again takes a copy of the state before it,
  /// which is only made for code that has shown a need.
  void runWithChecks(bool isFresh) {
    std::optional<Library::State> before, after;
    if (!isFresh && hasDoubted())
      before = library.copyState();
    std::optional<std::string> first;
    std::vector<Fault> faults = findFault(
        garbage, [&] { return isFresh || after; },
        [&] {
          if (first) {
            if (before)
              library.restore(*before);
            else
              library.reset();
            for (int index = 0; index < bench.count; ++index)
              std::ranges::copy(contents[index],
                                static_cast<char *>(ports[index].base));
          }
          setRegions(regions, library.globals());
          size_t printed = runOnce();
          std::string outputs = reply.substr(printed);
          setRegions({}, nullptr);
          if (!first && before)
            after = library.copyState();
          if (!first) {
            Record used{Record::Trips, {}, 0, trips};
            append(&used, sizeof used);
            first = reply;
          }
          reply.clear();
          return outputs;
        });
    if (after)
      library.restore(*after);
    for (const Fault &fault : faults)
      append(fault);
    if (faults.empty() || faults.front().isRemark())
      reply += *first;
  }

  int64_t itemsToDrain() const {
    int64_t items = 0;
    for (int index = 0; index < bench.count; ++index)
      if (streams[index] && streams[index]->isDrained)
        items += streams[index]->count(*bench.parameters[index].stream);
    return items;
  }

  void callWithStreams() {
    for (int index = 0; index < bench.count; ++index)
      if (const Layout &port = ports[index]; streams[index])
        streams[index]->fill(*bench.parameters[index].stream,
                             {static_cast<char *>(port.base),
                              static_cast<size_t>(port.count())});
    // A state machine may take no item in many a call.
    constexpr int mostIdleCalls = 1024;
    int idle = 0;
    for (int64_t left = itemsToDrain(); idle < mostIdleCalls;) {
      call();
      int64_t before = std::exchange(left, itemsToDrain());
      idle = left == 0 ? mostIdleCalls : left < before ? 0 : idle + 1;
    }
    for (int index = 0; index < bench.count; ++index)
      if (streams[index])
        streams[index]->drain(*bench.parameters[index].stream);
  }

  void call() {
    if (!isTimed)
      return bench.call(bench.function, addresses.data());
    // The CPU clock is slow to read, but leaves out the turns of other
    // processes.
    int64_t cpu = nanosecondsOn(CLOCK_THREAD_CPUTIME_ID);
    int64_t start = nanosecondsOn(CLOCK_MONOTONIC);
    bench.call(bench.function, addresses.data());
    elapsed = nanosecondsOn(CLOCK_MONOTONIC) - start;
    elapsed = std::min(elapsed, nanosecondsOn(CLOCK_THREAD_CPUTIME_ID) - cpu);
  }

  void readPort(int index) {
    PortRequest request;
    read(&request, sizeof request);
    wanted[index] = request.isWanted;
    Layout &port = ports[index];
    port.offset = 0;
    port.rank = request.rank;
    read(port.sizes, port.rank * sizeof(int64_t));
    port.makeRowMajor();
    const Element &element = elements[index] = request.element;
    size_t bytes = port.count() * element.bytes;
    if (!memory[index] || memory[index]->size() < bytes)
      memory[index] = std::make_unique<Fenced>(bytes);
    port.base = memory[index]->end() - bytes;
    addresses[index] = argumentIn(port, request.passing);
    if (request.stream[0])
      openStreams(index, request);
    if (request.isGiven)
      read(port.base, bytes);
    else if (bytes)
      garbage.forBuffer(index).fillCells(port.base, port.count(),
                                         cellOf(element));
    if (!library.globals())
      return;
    const char *first = static_cast<char *>(port.base);
    contents[index].assign(first, bytes);
    uint64_t usable = std::min(port.count(), request.mostCells) * element.bytes;
    regions[index] = {first, usable, names[index].c_str()};
  }

  void openStreams(int index, const PortRequest &request) {
    std::unique_ptr<Streams> &own = streams[index];
    if (!bench.parameters[index].stream)
      fail("a stream of these headers cannot be read and written");
    if (!own)
      own = std::make_unique<Streams>(*bench.parameters[index].stream,
                                      ports[index].sizes[0], request.stream);
    own->pointer = own->first();
    own->isDrained = request.isDrained;
    addresses[index] = request.passing == Parameter::Pointer
                           ? static_cast<void *>(&own->pointer)
                           : own->pointer;
  }

  struct Streams : PortStreams {
    using PortStreams::PortStreams;
    char *pointer = nullptr;
    bool isDrained = false;
  };

  Library &library;
  const Testbench &bench;
  bittrue::Garbage garbage;
  bool isTimed;
  int64_t elapsed = 0, trips = 0;
  std::vector<Layout> ports;
  std::vector<void *> addresses;
  std::vector<bool> wanted;
  std::vector<Element> elements;
  std::vector<std::unique_ptr<Fenced>> memory;
  std::vector<std::unique_ptr<Streams>> streams;
  /// For the checks: where the ports are, and what they held before the call.
  std::vector<Region> regions;
  std::vector<std::string> names, contents;
};

/// Carries out an order that is about neither a trial nor a kernel.
void obey(Order order, Library &library) {
  if (order == setFuel)
    return read(&fuel, sizeof fuel);
  if (order == keepState)
    return library.settle();
  if (Site site; order == zeroLocal) {
    read(&site, sizeof site);
    return startAsZero(site);
  }
  if (order == showGlobal) {
    std::string symbol;
    for (char next = 0; read(&next, 1), next;)
      symbol += next;
    if (const Region *global = library.findGlobal(symbol))
      append(global->first, global->bytes);
  } else if (order == showState) {
    uint64_t hash = 0;
    for (const std::string &part :
         library.copyState().value_or(Library::State()))
      hash = 31 * hash + std::hash<std::string>()(part);
    append(&hash, sizeof hash);
  } else if (order == showConversions) {
    for (const Conversion &conversion : takeConversions())
      append(&conversion, sizeof conversion);
  } else if (order == showCarriers) {
    append(carrierUses().data(), carrierUses().size_bytes());
  } else if (order == endCalls) {
    releaseAll();
    releaseFifos();
    library.reset();
    uint64_t bytes = library.stateBytes();
    append(&bytes, sizeof bytes);
  }
  sendReply();
}

} // namespace

void confine() {
  // A library that is loaded anew asks again.
  static std::once_flag once;
  std::call_once(once, bittrue::confine);
}

void print(const char *format, int64_t length) {
  Record record{format ? Record::FormattedPrint : Record::Print, {}, 0, length};
  append(&record, sizeof record);
  append(format, length);
}

void printValue(const Element &element, const Layout &value) {
  append(Record::PrintedValue, element, value);
}

} // namespace csim::host

int main(int count, char **arguments) {
  using namespace csim::host;
  if (count != 2 && count != 3) {
    std::fputs("bittrue starts this program; it is not for direct use\n",
               stderr);
    return 2;
  }
  takeStandardStreams();
  limitMemory();
  bool isTimed = count == 3 && arguments[2] == std::string_view("timed");
  if (count == 3 && !isTimed)
    setCarriers(arguments[2]);
  Library library(arguments[1]);
  const csim::Testbench &bench = library.testbench();
  if (library.globals())
    reportDeaths([](const csim::Fault &fault) {
      reply.clear();
      append(fault);
      sendReply();
    });
  for (std::optional<Trials> trials;;) {
    csim::Order order = 0;
    read(&order, sizeof order);
    if (order == csim::runTrial && trials) {
      trials->readNext();
      trials->run(/*isFresh=*/true);
      sendReply();
      releaseAll();
      releaseFifos();
      library.reset();
    } else if (order == csim::runCall && trials) {
      trials->readNext();
      trials->run(/*isFresh=*/false);
      sendReply();
    } else if (order < 0) {
      obey(order, library);
    } else {
      library.select(order);
      trials.emplace(library, isTimed);
      append(bench.parameters, bench.count * sizeof(csim::Parameter));
      sendReply();
    }
  }
}
