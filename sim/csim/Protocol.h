// The bytes that pass between the C-sim engine and its host process.
//
// Each request opens with an Order. The number of a kernel makes that the
// current one, and is answered with a message that holds its Parameters.
// `runTrial` is followed by the trial's Garbage and a PortRequest for each of
// them. It is answered with one message: a Record for each print, then one for
// each port that was wanted. Ahead of these, or alone, may come one for a
// Fault. A message is its length, as a uint64_t, and its bytes. A host that is
// `timed` ends each trial's answer with the nanoseconds of the call, as an
// int64_t.
#pragma once

#include "sim/csim/runtime/abi.h"

namespace csim {

/// The name of a kernel's Testbench, but for its number.
constexpr const char *testbenchSymbol = "csim_testbench_";

/// The host's exit statuses. With each it leaves a line on standard error.
constexpr int couldNotLoad = 85, deadlocked = 86;

using Order = int32_t;
constexpr Order runTrial = -1;
/// As `runTrial`, but the state that the call leaves stays for the next.
constexpr Order runCall = -2;
/// Makes the state fresh. The answer is a uint64_t: the bytes of the library's
/// writable data if any trial has changed them, else 0.
constexpr Order endCalls = -3;
/// Followed by a `publicSymbol` and a zero. The answer is the bytes of that
/// global, and empty if the library has none.
constexpr Order showGlobal = -4;
/// Followed by an int64_t: the trips of loops that a call may take from now on.
constexpr Order setFuel = -5;
/// The answer is a uint64_t: a hash of the state, or 0 if it cannot be copied.
constexpr Order showState = -6;
/// Makes the state as it now is the fresh one.
constexpr Order keepState = -7;
/// The answer is the Conversions since the last time.
constexpr Order showConversions = -8;
/// Followed by a Site. The locals of observed code that are declared anywhere
/// else start as zero.
constexpr Order zeroLocal = -9;
/// The answer is a CarrierUse for each Carrier that the host was started with.
constexpr Order showCarriers = -10;

/// Followed by `rank` sizes and, if `isGiven`, by the elements. A struct goes
/// as bytes. So do streams, with a row for each, which opens with an int64_t:
/// how many of its bytes count; they are answered by one Record each, of what
/// they hold after the call.
struct PortRequest {
  Element element;
  Parameter::Passing passing;
  int32_t rank;
  /// Else the port starts as garbage.
  int16_t isGiven;
  int16_t isWanted;
  /// The elements that the C++ declares, past which it must not go.
  int64_t mostCells;
  /// What messages call a stream; empty for any other port.
  char stream[48] = {};
  /// Of streams: the top is called again for as long as they hold items.
  int64_t isDrained = 0;
};

/// Followed by `rank` sizes and `bytes` bytes: elements, a print's format or a
/// Fault. For `Trips` nothing follows, and `bytes` is the fuel that was used.
struct Record {
  enum Kind : int32_t {
    Output,
    Print,
    FormattedPrint,
    PrintedValue,
    Fault,
    Trips
  };

  Kind kind;
  Element element = {};
  int64_t rank = 0;
  int64_t bytes = 0;
};

} // namespace csim
