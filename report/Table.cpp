#include "report/Table.h"

#include "report/Excerpt.h"

#include "llvm/Support/Format.h"

namespace bittrue {

void writeTable(llvm::ArrayRef<Row> rows, llvm::raw_ostream &out) {
  if (rows.size() < 2)
    return;
  std::vector<size_t> widths(rows.front().size());
  for (const Row &row : rows)
    for (auto [width, cell] : llvm::zip(widths, row))
      width = std::max(width, cell.size());
  for (const Row &row : rows) {
    std::string line;
    for (auto [width, cell] : llvm::zip(widths, row))
      line += cell + std::string(width + 2 - cell.size(), ' ');
    if (&row == rows.data())
      out.changeColor(llvm::raw_ostream::SAVEDCOLOR, /*Bold=*/true);
    out << printable(llvm::StringRef(line).rtrim());
    out.resetColor() << '\n';
  }
  out << '\n';
}

std::string shortly(const Interval &interval) {
  auto show = [](const Number &number) {
    std::string exact = toString(number);
    return exact.size() <= (number.isInteger() ? 20 : 8)
               ? exact
               : roughly(number.toDouble());
  };
  return show(interval.low) + " .. " + show(interval.high);
}

std::string roughly(double value) {
  return llvm::formatv("{0}", llvm::format("%.4g", value));
}

} // namespace bittrue
