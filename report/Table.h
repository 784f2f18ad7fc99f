// Tables and short numbers in the text of a report.
#pragma once

#include "report/Profile.h"

namespace bittrue {

using Row = std::vector<std::string>;

/// The first row is the heading. With no other, nothing is written.
void writeTable(llvm::ArrayRef<Row> rows, llvm::raw_ostream &out);

/// To four digits.
std::string roughly(double value);
/// Its ends, exactly if that is short.
std::string shortly(const Interval &interval);

} // namespace bittrue
