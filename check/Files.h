// One report on many files. docs/many.md describes it.
#pragma once

#include "report/Report.h"

namespace bittrue {

/// Each folder becomes the `.mlir` files under it, in order. A file counts
/// once.
llvm::Expected<std::vector<std::string>>
expandFolders(llvm::ArrayRef<std::string> paths);

/// Adds the report on one kernel of the file, or its refusal.
void addToReport(Report &all, llvm::Expected<Report> one,
                 const std::string &file);

/// Calls `examine` for each file, on `jobs` threads. A file that it refuses
/// costs the others nothing.
Report reportOnAll(
    llvm::ArrayRef<std::string> files, unsigned jobs,
    llvm::function_ref<llvm::Expected<Report>(const std::string &)> examine);

} // namespace bittrue
