// The checks in a user's C++: what the compiler's plugin makes it call in the
// host, and what the host reports of it. This needs no LLVM.
#pragma once

#include "sim/csim/runtime/abi.h"

#include <cstdint>
#include <string>
#include <tuple>

namespace csim {

/// A place in the user's code. `file` counts in `Declared::files`.
struct Site {
  uint32_t line = 0;
  uint16_t column = 0;
  uint16_t file = 0;

  bool operator==(const Site &) const = default;
};

struct Span {
  Site first, last;

  bool contains(const Site &site) const {
    auto place = [](const Site &each) {
      return std::tuple(each.file, each.line, each.column);
    };
    return place(first) <= place(site) && place(site) <= place(last);
  }
};

/// In the code for the prover, that of the globals through which the checks of
/// two functions talk. They are no state of the kernel's.
constexpr const char *scratchSection = "csim.scratch";

/// A number type with its modes, which count as in the HLS headers.
struct Format {
  enum : int32_t { Round = 0, Saturate = 0, Wrap = 3, Truncate = 5 };

  Element element = {};
  int32_t rounding = Truncate, overflow = Wrap, saturated = 0;

  bool operator==(const Format &) const = default;
};

/// What observed code has done at one place, with one type.
struct Conversion {
  enum Kind : int32_t {
    Fitted,
    /// From a number of the same type.
    Copied,
    /// A local that starts with no value. It has only its place.
    Unset
  };
  struct Loss {
    uint64_t count = 0;
    /// Of the first: its place among all conversions, and its numbers.
    uint64_t turn = 0;
    long double exact = 0, stored = 0;
  };

  Kind kind;
  /// `outer` is the last call that the top function made.
  Site site, outer;
  Format format;
  uint64_t count = 0;
  long double low = 0, high = 0, exactLow = 0, exactHigh = 0;
  Loss overflow = {}, rounding = {};
  long double largestRounding = 0, totalRounding = 0, totalLost = 0;
  /// The fraction bits that would have kept every number whole.
  int32_t fraction = 0;
};

/// The format that a slot of include/bittrue/carriers.h is to have.
struct Carrier {
  Format format;
  /// How many more bits the carrier has after the point.
  int32_t dropped;
};

/// What a program has fitted into such a slot, in the carrier's steps.
struct CarrierUse {
  int64_t low = INT64_MAX, high = INT64_MIN;
  uint64_t overflows = 0;
  /// How many numbers had a magnitude of so many bits.
  uint64_t byLength[65] = {};
  bool isSliced = false;
};

/// The memory of one port or variable. A port's name is `#` and its number.
struct Region {
  const char *first;
  uint64_t bytes;
  const char *name;
};

struct Fault {
  enum Rule : int32_t {
    // The numbers are an offset in the region called `name`, its size, and the
    // size of the access, all in bytes.
    Read,
    Write,
    Use,
    ReadBlock,
    WriteBlock,
    StrayPointer,
    /// An index, and the size of its dimension.
    Index,
    /// The bytes that `memcpy` copies, and how far it moves them.
    Overlap,
    DivisionByZero,
    DivisionOverflow,
    MissingReturn,
    Unreachable,
    // These have a `text`: the stream's name, or all that there is to say.
    EmptyStream,
    SharedStream,
    Deadlock,
    /// No fault: the run has too many transfers to check its depths.
    TooMuchTraffic,
    /// No fault: the run has used up `csim_fuel`.
    OutOfFuel,
    /// The process is dying of a signal.
    Died,

    // These give a value that is undefined, which is a fault only if an output
    // depends on it. The last number is the value's width.
    /// The amount.
    Shift,
    /// The bits of a double, and whether the integer has a sign.
    FloatToInteger,
    CountOfZero,
    UndefinedConstant,
    /// Of the variable called `name`. A constant that it is compared with.
    Unset,
    /// Optimisers rewrite what is done with the result as if it had not
    /// wrapped. The operands, with the operator as `name`.
    FoldedOverflow,

    // The trial goes on after these.
    /// Any other signed overflow, told likewise.
    Overflow,
    /// A read has waited for a later call to write the stream in `text`.
    EmptyInOrder,
    /// How many items that stream holds at its end.
    Leftover,
    /// A Deadlock, but only if streams that state no depth have the default.
    DefaultDepth,
    /// The depth of a stream that holds more, in code without dataflow.
    Overfull,
    /// A stream's depth is not known to do. The `text` says why.
    UncheckedDepth
  };

  Rule rule;
  /// Whether the host ends after this report.
  int32_t isFatal = 0;
  Site site = {};
  int64_t numbers[3] = {};
  char name[64] = {};
  char text[640] = {}, fix[320] = {};

  bool isRemark() const { return rule >= Overflow; }
};

/// The bundled hls_stream.h has the same numbers. With `PassStream` a reader
/// lets the other dataflow calls run, and goes on whatever they have done.
enum StreamUse { ReadStream, WriteStream, PollStream, EndStream, PassStream };
/// Of a stream that is not the design's own, so that there is nothing to check.
constexpr int64_t unknownDepth = -1;
/// Of a pragma that cannot be worked out, and of one that is about an array.
constexpr int64_t unreadDepth = -2, depthOfArray = -3;

enum ProcessTraits {
  /// Its own calls become processes in hardware.
  IsInlined = 1,
  /// A loop of the region, or a call whose result is kept.
  IsStatement = 2
};

/// The library's table of its globals' Regions, which ends with a null one.
/// Only a library with checks has it. Each further source adds its number.
constexpr const char *globalsSymbol = "csim_globals";

/// The name under which a library may give the Region of a public global.
inline std::string publicSymbol(std::string_view global) {
  std::string symbol = "csim_public";
  for (unsigned char each : global)
    symbol += "_" + std::to_string(each);
  return symbol;
}

/// The size of `csim_garbage`.
constexpr unsigned smallLocalBytes = 16;

} // namespace csim

// Compiled code calls these by name.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

/// Where the user's code last made a call.
extern csim::Site csim_site;
/// The same of the top function alone, in observed code.
extern csim::Site csim_outer;
/// How many more trips the user's loops may take.
extern int64_t csim_fuel;
/// What small locals start as. Larger ones are given to `csim_dirty`.
extern char csim_garbage[csim::smallLocalBytes];
void csim_dirty(void *memory, uint64_t bytes);

/// For observed code in place of `csim_dirty`.
void csim_declare(void *memory, uint64_t bytes);
/// Observed headers call it for each number that they fit into a type.
void csim_convert(const csim::Format *format, int isCopy, long double exact,
                  long double stored);

/// The header of carriers says what these do.
long long csim_refit(int slot, long long bits, int isShifted);
int csim_dropped(int slot);
void csim_slice(int slot);

/// Ends the trial.
[[noreturn]] void csim_stop(csim::Fault::Rule rule, int64_t first,
                            int64_t second, int64_t third, const char *name);
/// Notes an undefined value, and gives what to use for it: `natural`, unless
/// the host is finding out whether it matters.
int64_t csim_doubt(csim::Fault::Rule rule, int64_t first, int64_t second,
                   int64_t width, const char *name, int64_t natural);

/// Says that the streams in that memory are called `name`. `depth` is that of a
/// pragma, or 0 if there is none. `hasRegions` is of the whole program.
void csim_declare_streams(const char *first, uint64_t bytes, const char *name,
                          int64_t depth, int hasRegions);
/// The bundled hls::stream calls it ahead of each StreamUse. `depth` is that of
/// its type. A read returns once there are `items`. Not 0 for a stream that
/// must outlive its end, since a call may still use it.
int csim_use_stream(const void *stream, int use, const size_t *items,
                    int depth);
/// Starts a dataflow call, and waits for all that this task has started.
void csim_fork(void (*body)(void *), void *arguments, const char *name,
               int traits);
void csim_join();
/// Says that the last call to be started fills `slot`, and waits for its end.
void csim_give_result(const void *slot);
void csim_take_result(const void *slot);
/// Says that the call which is starting is given `pointer`, into a local array
/// of its caller. It waits for an earlier call that may fill that.
void csim_take_array(const void *pointer, const char *first, uint64_t bytes,
                     const char *name);

/// The bundled hls::task takes turns by itself. It numbers its tasks from 1,
/// and says which one runs, or 0 for none. A stack outlives the library's data.
char *csim_task_stack(size_t number, size_t bytes);
void csim_switch_task(size_t number);

/// The region that the pointer leads into or ends; else all of memory.
const csim::Region *csim_region(const char *pointer);
/// Makes a local known, until `csim_leave` is given it or an earlier one.
void csim_enter(const char *first, uint64_t bytes, const char *name);
void csim_leave(const char *first);
}
// NOLINTEND(readability-identifier-naming)
