#include "data/Write.h"

#include "data/Json.h"
#include "data/Npy.h"
#include "support/ReplaceFile.h"

#include "llvm/ADT/StringExtras.h"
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

std::string formatTable(const Tensor &tensor, size_t columns, char delimiter,
                        std::string (*spell)(const Tensor &, size_t)) {
  std::string text;
  for (size_t cell = 0; cell < tensor.size(); ++cell) {
    text += tensor.isWritten(cell) ? spell(tensor, cell) : "null";
    text += (cell + 1) % columns ? delimiter : '\n';
  }
  return text;
}

llvm::Error cannotSpool(const std::string &path) {
  return refuse({path}, "cannot write a temporary file for it: " +
                            llvm::errnoAsErrorCode().message());
}

} // namespace

llvm::Expected<SampleWriter> SampleWriter::open(llvm::StringRef path,
                                                size_t count) {
  SampleWriter writer;
  writer.path = path;
  writer.extension = llvm::sys::path::extension(path).lower();
  writer.count = count;
  if (!llvm::is_contained(
          {".npy", ".json", ".csv", ".tsv", ".dat", ".txt", ".hex", ".mem"},
          writer.extension))
    return refuse({path.str()}, "the name must end in .npy, .json, .csv, .tsv, "
                                ".dat, .txt, .hex or .mem");
  if (writer.extension == ".mem")
    writer.head = "// dataradix=h\n";
  FILE *spool = std::tmpfile();
  if (!spool)
    return cannotSpool(writer.path);
  writer.spool.reset(spool, std::fclose);
  return writer;
}

llvm::Expected<std::string> SampleWriter::format(const Tensor &sample) {
  if (extension == ".json") {
    std::string text = formatJson(toJson(sample));
    if (count == 1)
      return text + "\n";
    return (added == 1 ? "[" : " ") + text + (added == count ? "]\n" : ",\n");
  }
  if (extension == ".npy") {
    std::optional<Tensor> stored = toNumpyType(sample);
    if (!stored)
      return refuse({path}, "no NumPy dtype holds these values of " +
                                toString(sample.type()) +
                                "; .json, .csv and .dat keep them exact");
    if (added == 1) {
      Shape whole(count > 1, count);
      llvm::append_range(whole, shape);
      head = npyHeader(stored->type(), whole);
    }
    return llvm::toStringRef(stored->bytes()).str();
  }
  // One sample has a line for each innermost row, and a vector is a column.
  size_t columns = count > 1          ? sample.size()
                   : shape.size() > 1 ? shape.back()
                                      : 1;
  if (extension != ".hex" && extension != ".mem")
    return formatTable(sample, columns,
                       extension == ".csv"   ? ','
                       : extension == ".tsv" ? '\t'
                                             : ' ',
                       decimal);
  std::string words = formatTable(sample, columns, ' ', hex);
  // The radix goes unsaid where the words cannot be binary.
  if (words.find_first_of("23456789abcdef") != std::string::npos)
    head.clear();
  return words;
}

llvm::Error SampleWriter::add(const Tensor &sample) {
  if (added++ == 0)
    shape = sample.shape();
  if (shape != sample.shape())
    return refuse({path}, "sample " + llvm::Twine(added - 1) +
                              " has another shape than the first, and a file "
                              "holds one");
  llvm::Expected<std::string> bytes = format(sample);
  if (!bytes)
    return bytes.takeError();
  if (std::fwrite(bytes->data(), 1, bytes->size(), spool.get()) !=
      bytes->size())
    return cannotSpool(path);
  return llvm::Error::success();
}

llvm::Error SampleWriter::finish() {
  if (std::fseek(spool.get(), 0, SEEK_SET) != 0)
    return cannotSpool(path);
  return replaceFileWith(path, [&](llvm::raw_ostream &out) {
    out << head;
    std::array<char, 1 << 16> part;
    while (!std::feof(spool.get())) {
      out.write(part.data(),
                std::fread(part.data(), 1, part.size(), spool.get()));
      if (std::ferror(spool.get()))
        return llvm::errnoAsErrorCode();
    }
    return std::error_code();
  });
}

} // namespace bittrue
