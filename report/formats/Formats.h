// The report for browsers and for CI. docs/reports.md describes the formats.
#pragma once

#include "report/Report.h"

namespace bittrue {

/// One page with no script, which loads nothing. However long the sources and
/// however many the findings, it shows a bounded part, and says so.
void writeHtml(const Report &report, llvm::raw_ostream &out);
void writeJunit(const Report &report, llvm::raw_ostream &out);
void writeSarif(const Report &report, llvm::raw_ostream &out);
/// Annotations for GitHub Actions, then the text report.
void writeGithub(const Report &report, llvm::raw_ostream &out);

} // namespace bittrue
