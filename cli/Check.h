// The commands `check`, `prove`, `lint`, `profile` and `tune`.
#pragma once

#include "cli/Flags.h"

namespace bittrue::cli {

/// Each sets `status` when it has run.
void addCheckCommands(CLI::App &app, int &status);

} // namespace bittrue::cli
