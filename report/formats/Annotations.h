// A report's findings and remarks as CI shows them: plain text at a place.
#pragma once

#include "report/Excerpt.h"
#include "report/Report.h"

namespace bittrue {

/// The rule, or else the kind.
llvm::StringRef ruleName(const Finding &finding);

/// The message, then a line each for the cause, the proof and the fix.
std::string describeFinding(const Finding &finding);

/// Files that were refused, each of which is an error.
std::vector<Note> refusalsOf(const Report &report);
/// The engines that could not run, and the warnings that are no findings.
std::vector<Note> caveatsOf(const Report &report);

/// The column in characters, where a Location counts bytes.
unsigned characterColumn(const Location &location, Sources &sources);

} // namespace bittrue
