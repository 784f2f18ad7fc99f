// Putting text together, for the printers and the IR builder.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace bittrue::ast {

/// The parts, which are text or integers, one after the other.
template <class... Parts>
std::string cat(const Parts &...parts) {
  std::string text;
  auto append = [&]<class Part>(const Part &part) {
    if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>)
      text += std::to_string(part);
    else
      text += part;
  };
  (append(parts), ...);
  return text;
}

/// What `print` makes of each item, with commas between.
template <class Range, class Print>
std::string commaList(const Range &items, Print print) {
  std::string text;
  llvm::ListSeparator comma;
  for (const auto &item : items)
    text += cat(llvm::StringRef(comma), std::invoke(print, item));
  return text;
}

/// `[[a, b], [c, d]]` of cells in row-major order.
inline std::string nestedList(llvm::ArrayRef<std::string> cells,
                              llvm::ArrayRef<int64_t> shape) {
  if (shape.empty())
    return cells.front();
  size_t length = cells.size() / shape.front();
  auto row = [&](int64_t index) {
    return nestedList(cells.slice(index * length, length), shape.drop_front());
  };
  return cat("[", commaList(llvm::seq(shape.front()), row), "]");
}

inline std::string sizeText(int64_t size) {
  return size == dynamicSize ? "?" : std::to_string(size);
}

} // namespace bittrue::ast
