#include "data/Write.h"

#include "data/Json.h"
#include "data/Npy.h"
#include "support/ReplaceFile.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

namespace bittrue {
namespace {

std::string decimal(const Tensor &tensor, size_t cell) {
  Number number = Number::of(tensor, cell);
  return tensor.type().isFloat() ? shortestDecimal(number.toDouble())
                                 : toString(number);
}

std::string hex(const Tensor &tensor, size_t cell) {
  std::string digits = tensor.bits(cell).str(0, std::ios::hex);
  digits.insert(0, llvm::divideCeil(tensor.type().width, 4) - digits.size(),
                '0');
  return llvm::StringRef(digits).lower();
}

/// A line per innermost row; a vector is a column.
std::string formatTable(const Tensor &tensor, char delimiter,
                        std::string (*spell)(const Tensor &, size_t)) {
  size_t columns = tensor.shape().size() > 1 ? tensor.shape().back() : 1;
  std::string text;
  for (size_t cell = 0; cell < tensor.size(); ++cell) {
    text += tensor.isWritten(cell) ? spell(tensor, cell) : "null";
    text += (cell + 1) % columns ? delimiter : '\n';
  }
  return text;
}

llvm::Expected<std::string> formatFile(llvm::StringRef path,
                                       const Tensor &tensor) {
  std::string extension = llvm::sys::path::extension(path).lower();
  if (extension == ".json")
    return formatJson(toJson(tensor)) + "\n";
  if (extension == ".hex" || extension == ".mem") {
    std::string words = formatTable(tensor, ' ', hex);
    bool mayBeBinary = words.find_first_of("23456789abcdef") == words.npos;
    return extension == ".mem" && mayBeBinary ? "// dataradix=h\n" + words
                                              : words;
  }
  if (extension == ".npy") {
    if (std::optional<std::string> bytes = formatNpy(tensor))
      return *bytes;
    return refuse({path.str()}, "no NumPy dtype holds these values of " +
                                    toString(tensor.type()) +
                                    "; .json, .csv and .dat keep them exact");
  }
  if (char delimiter = llvm::StringSwitch<char>(extension)
                           .Case(".csv", ',')
                           .Case(".tsv", '\t')
                           .Cases({".dat", ".txt"}, ' ')
                           .Default(0))
    return formatTable(tensor, delimiter, decimal);
  return refuse({path.str()}, "the name must end in .npy, .json, .csv, .tsv, "
                              ".dat, .txt, .hex or .mem");
}

} // namespace

llvm::Error writeTensor(llvm::StringRef path, const Tensor &tensor) {
  llvm::Expected<std::string> bytes = formatFile(path, tensor);
  return bytes ? replaceFile(path, *bytes) : bytes.takeError();
}

} // namespace bittrue
