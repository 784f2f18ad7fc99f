// A file of known findings, so that only new ones fail. docs/many.md gives the
// format.
#pragma once

#include "sim/report/Report.h"

namespace bittrue {

llvm::Error writeBaseline(llvm::StringRef path, const Report &report);

/// Takes the findings that the file has out of the report.
llvm::Error applyBaseline(llvm::StringRef path, Report &report);

} // namespace bittrue
