// The command `bench`.
#pragma once

#include "cli/Flags.h"

namespace bittrue::cli {

/// It sets `status` when it has run.
void addBenchCommand(CLI::App &app, int &status);

} // namespace bittrue::cli
