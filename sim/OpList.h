// Which ops each engine runs, taken from the engines' own tables.
#pragma once

#include <string>

namespace bittrue {

/// The table as Markdown; docs/ops.md holds a copy, which a test keeps current.
std::string opList();

} // namespace bittrue
