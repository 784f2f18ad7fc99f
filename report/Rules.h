// Every rule that a finding can go by. SARIF and docs/rules.md are printed from
// this table.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace bittrue {

/// One line, as Markdown. Empty for a rule that is not in the table.
llvm::StringRef meaningOf(llvm::StringRef rule);

/// The whole table, as Markdown.
std::string ruleTable();

} // namespace bittrue
