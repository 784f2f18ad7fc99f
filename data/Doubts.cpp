#include "data/Doubts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace bittrue {

llvm::Error checkNotation(const TextCells &cells, const Text &text,
                          unsigned width) {
  using llvm::StringRef;
  const std::vector<StringRef> &fields = cells.fields;
  auto doubt = [&](StringRef field, const char *cause) {
    return refuse(text.locate(field),
                  quote(field) + cause + " before the file's name");
  };
  bool isDump = cells.notation == Notation::Hex;
  auto isLong = [&](StringRef field) {
    return isDump ? field.ltrim("0_").size() > 1
                  : field.size() == std::max(width, 4U);
  };
  if (llvm::all_of(fields, [](StringRef each) { return isWordOf(each, 2); }) &&
      (isDump ? llvm::any_of(fields, isLong)
              : !fields.empty() && llvm::all_of(fields, isLong)))
    return doubt(*llvm::find_if(fields, isLong),
                 isDump ? " may be binary or hexadecimal; write bin: or hex:"
                        : " may be binary or decimal; write bin: or dec:");
  if (isDump)
    return llvm::Error::success();
  for (StringRef field : fields)
    if (StringRef digits = field.ltrim("+-");
        digits.size() > 1 && digits[0] == '0' && llvm::isDigit(digits[1]) &&
        digits.find_first_of(".,'") == StringRef::npos)
      return doubt(field, " has a leading zero, so its radix is in doubt; "
                          "write hex:, bin: or dec:");
  // Where either mark may be decimal, it must once stand where it cannot
  // group thousands.
  static const llvm::Regex grouped("^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$");
  for (char mark :
       StringRef(cells.notation == Notation::DecimalComma ? ".," : "")) {
    auto marked = llvm::make_filter_range(
        fields, [&](StringRef field) { return field.contains(mark); });
    if (!marked.empty() && llvm::all_of(marked, [](StringRef field) {
          return grouped.match(field);
        }))
      return doubt(*marked.begin(),
                   " may have its thousands grouped; remove the mark, or if "
                   "it is decimal write dec:");
  }
  return llvm::Error::success();
}

} // namespace bittrue
