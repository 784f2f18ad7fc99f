// The commands `fuzz`, `merge` and `reduce`.
#pragma once

#include "cli/Flags.h"

namespace bittrue::cli {

/// The one that runs sets `status`.
void addFuzzCommands(CLI::App &app, int &status);

} // namespace bittrue::cli
