#include "report/Values.h"

#include "data/Json.h"
#include "report/Excerpt.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bittrue {
namespace {

/// A value's cells as text, in row-major order.
struct Grid {
  explicit Grid(const llvm::json::Value &value) { add(value, 0); }

  void add(const llvm::json::Value &value, size_t depth) {
    if (const llvm::json::Array *list = value.getAsArray()) {
      if (depth == shape.size())
        shape.push_back(static_cast<int64_t>(list->size()));
      for (const llvm::json::Value &item : *list)
        add(item, depth + 1);
    } else if (std::optional<llvm::StringRef> text = value.getAsString()) {
      cells.push_back(printable(*text));
    } else {
      cells.push_back(value.getAsNull() ? "?" : formatJson(value));
    }
  }

  size_t widestCell() const {
    size_t widest = 0;
    for (const std::string &cell : cells)
      widest = std::max(widest, cell.size());
    return widest;
  }

  /// The first cell among those that occur most often, and how often that is.
  std::pair<llvm::StringRef, size_t> commonest() const {
    llvm::StringMap<size_t> counts;
    for (const std::string &cell : cells)
      ++counts[cell];
    llvm::StringRef common = *llvm::max_element(
        cells, [&](auto &a, auto &b) { return counts[a] < counts[b]; });
    return {common, counts[common]};
  }

  Shape shape;
  std::vector<std::string> cells;
};

std::string show(const Grid &grid, size_t indent) {
  size_t rank = grid.shape.size();
  if (grid.cells.empty())
    return "[]";
  size_t width = rank > 1 ? grid.widestCell() : 0;
  std::string text(rank, '[');
  for (auto [index, cell] : llvm::enumerate(grid.cells)) {
    text.append(std::max(width, cell.size()) - cell.size(), ' ').append(cell);
    if (index + 1 == grid.cells.size())
      break;
    size_t closed = 0;
    for (size_t done = index + 1; closed + 1 < rank; ++closed) {
      int64_t size = std::max<int64_t>(grid.shape[rank - 1 - closed], 1);
      if (done % size)
        break;
      done /= size;
    }
    text.append(closed, ']').append(closed ? ",\n" : ", ");
    text.append(closed ? indent + rank - closed : 0, ' ').append(closed, '[');
  }
  return text.append(rank, ']');
}

/// As many of `total` items as fit a line or two, and how many are left out.
std::string listSome(size_t total, llvm::function_ref<std::string()> next) {
  constexpr size_t room = 120;
  std::string text = next();
  size_t shown = 1;
  for (; shown < total && text.size() < room; ++shown)
    text += ", " + next();
  if (shown < total)
    text += ", ... " + std::to_string(total - shown) + " more";
  return text;
}

} // namespace

std::string showValue(const llvm::json::Value &value, size_t indent) {
  return show(Grid(value), indent);
}

std::string abbreviateValue(const llvm::json::Value &value, size_t indent) {
  constexpr size_t fewCells = 10, fewRows = 8, lineLength = 100;
  Grid grid(value);
  size_t count = grid.cells.size();
  if (count <= 1)
    return show(grid, indent);
  auto [common, times] = grid.commonest();
  size_t columns = std::max<int64_t>(grid.shape.back(), 1);
  bool fits = count / columns <= fewRows &&
              columns * (grid.widestCell() + 2) <= lineLength;
  if (fits && (count <= fewCells || times * 4 < count * 3))
    return show(grid, indent);

  std::string text = shapeName(grid.shape) + " values";
  size_t cell = 0;
  if (times * 2 <= count)
    return text + ": " + listSome(count, [&] { return grid.cells[cell++]; });
  text += ", all " + common.str();
  if (times == count)
    return text;
  return text + " except " + listSome(count - times, [&] {
           while (grid.cells[cell] == common)
             ++cell;
           size_t found = cell++;
           return cellName("", grid.shape, found) + " = " + grid.cells[found];
         });
}

} // namespace bittrue
