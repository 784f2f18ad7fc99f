// What the processes of one dataflow run did with their FIFOs. Since each only
// ever waits, its transfers are the same under any depths and any schedule, so
// one run tells them for all. This needs no LLVM, since C-sim's host has it
// too.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace bittrue {

/// The texts must outlive it, and a `place` means what the engine likes.
class Traffic {
public:
  using Id = uint32_t;
  /// Later transfers are not recorded.
  static constexpr size_t mostEvents = size_t{1} << 24;

  /// The FIFOs of one declaration.
  struct Group {
    /// Such as `the stream 'lane'`.
    std::string_view name;
    uint64_t depth, place;
  };
  struct Fifo {
    Id group;
    uint64_t firstItems, items = firstItems, mostItems = firstItems;
    /// The last process to read, and to write.
    std::array<std::optional<Id>, 2> ends = {};
    /// Whether its transfers may come in another order than they were seen in,
    /// so that nothing is concluded from them.
    bool isLoose = false;
  };
  struct Event {
    enum Kind : uint32_t { Get, Put, Spawn, Join };
    Kind kind : 2;
    /// Of the FIFO or of the child.
    Id number : 30;
  };
  struct Process {
    /// Such as `@feed`.
    std::string_view name = {};
    uint64_t place = 0;
    /// Processes of one call are the same hardware, run again.
    uint64_t call = 0;
    Id parent = 0;
    uint32_t level = 0;
    /// How often its parent had joined when it began, and it has by now.
    uint32_t epoch = 0, joins = 0;
    bool hasChildren = false;
    std::vector<Event> events = {};
  };

  /// Leaves only process 0.
  void clear();
  Id open(const Group &group, uint64_t items = 0);
  Id spawn(Id parent, std::string_view name, uint64_t place, uint64_t call);
  void join(Id process);
  /// Gives a process that runs at the same time and has done the same to the
  /// FIFO, if there is one.
  std::optional<Id> transfer(Id process, Id fifo, bool writes);

  bool isWhole() const { return events <= mostEvents; }
  /// The same for runs with the same transfers and depths.
  uint64_t hash() const { return digest; }

  std::vector<Group> groups;
  std::vector<Fifo> fifos;
  std::vector<Process> processes{1};

private:
  void record(Id process, Event event);
  void mix(uint64_t number) {
    digest = (digest ^ number) * 0x9E3779B97F4A7C15 + (digest >> 32);
  }

  size_t events = 0;
  uint64_t digest = 0;
};

} // namespace bittrue
