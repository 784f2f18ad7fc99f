// A file of known findings, so that only new ones fail. docs/many.md gives the
// format.
#pragma once

#include "check/Commands.h"

namespace bittrue {

/// The report gains what its findings kept from being compared.
llvm::Error writeBaseline(llvm::StringRef path, Report &report);

/// Takes the findings that the file has out of the report, but for what they
/// kept from being compared, and warns of its stale entries. `request` is the
/// `check` that the report is of, if any: it is run again on an entry's own
/// input where the report cannot tell.
llvm::Error applyBaseline(llvm::StringRef path, Report &report,
                          const CheckRequest *request = nullptr);

} // namespace bittrue
