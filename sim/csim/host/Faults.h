// Takes the reports of the checks in a user's C++, and finds out whether the
// undefined values among them matter.
#pragma once

#include "sim/csim/Checks.h"
#include "sim/garbage/Garbage.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace csim::host {

/// Has `report` called if the kernel dies of a signal at a known place, just
/// before the process does.
void reportDeaths(void (*report)(const Fault &));

/// Whether any run so far has computed an undefined value.
bool hasDoubted();

/// Whether a trial is running under `findFault`, and nothing has stopped it.
bool isWatching();
/// From within a task: ends the trial.
[[noreturn]] void stop(const Fault &fault);
/// The same once the tasks have ended.
void noteStop(const Fault &fault);
/// Keeps the first of its rule at its place.
void remark(const Fault &fault);

/// Runs one trial through `run`, which gives the bytes of the outputs. If the
/// code computes an undefined value, as it may for the arm of a select that is
/// not taken, it is run again with other values there. The result is what
/// stopped the trial, else an undefined value on which an output depends, else
/// the remarks. What cannot be repeated is run once.
std::vector<Fault> findFault(const bittrue::Garbage &garbage,
                             const std::function<bool()> &isRepeatable,
                             const std::function<std::string()> &run);

} // namespace csim::host
