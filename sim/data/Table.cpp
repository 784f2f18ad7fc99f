#include "sim/data/Table.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace bittrue {
namespace {

using Row = llvm::ArrayRef<llvm::StringRef>;

/// Brackets count as blanks, so that a C initialiser reads as its numbers.
constexpr llvm::StringLiteral blanks = " \t\v\f[]{}";
/// In the order in which they are tried.
constexpr llvm::StringLiteral delimiters = ";,|";

/// What a spreadsheet writes for a failed formula is a cell, not a comment.
llvm::StringRef withoutComment(llvm::StringRef line) {
  static constexpr llvm::StringLiteral failures[] = {
      "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  size_t start = std::min(line.find('#'), line.find("//"));
  auto startsHere = [&](llvm::StringRef failure) {
    return line.substr(start).starts_with(failure);
  };
  return llvm::any_of(failures, startsHere) ? line : line.take_front(start);
}

/// The lines that hold something, less their comments.
std::vector<llvm::StringRef> dataLines(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line = withoutComment(line).trim(blanks);
    // A lone "" is how CSV tells an empty cell from a blank line.
    bool blank = line.trim(" \t[]{};,|\"\x1A").empty() && line != "\"\"";
    if (!line.starts_with("%") && !line.starts_with("--") && !blank)
      lines.push_back(line);
  }
  return lines;
}

/// A title may hold any character, so lines that start like a number decide.
/// Returns a blank where blanks separate the fields.
char findDelimiter(llvm::ArrayRef<llvm::StringRef> lines) {
  auto isNumeric = [](llvm::StringRef line) {
    line = line.ltrim("\"+-.");
    return !line.empty() && llvm::isDigit(line.front());
  };
  bool anyNumeric = llvm::any_of(lines, isNumeric);
  for (char delimiter : delimiters)
    for (llvm::StringRef line : lines)
      if (line.rtrim(';').contains(delimiter) &&
          (!anyNumeric || isNumeric(line)))
        return delimiter;
  return ' ';
}

void splitLine(llvm::StringRef line, char delimiter,
               std::vector<llvm::StringRef> &fields) {
  line = line.rtrim(" \t[]{};,|");
  llvm::StringRef stops = delimiter == ' ' ? llvm::StringRef(blanks)
                                           : llvm::StringRef(&delimiter, 1);
  while (!line.empty()) {
    line = line.ltrim(blanks);
    size_t closingQuote = line.starts_with("\"") ? line.find('"', 1) : 0;
    size_t end = line.find_first_of(stops, closingQuote);
    llvm::StringRef field = line.take_front(end).rtrim(blanks);
    line = line.substr(end).substr(1);
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
      field = field.drop_front().drop_back().trim(blanks);
    fields.push_back(field);
  }
}

bool isHexWord(llvm::StringRef field) {
  return !field.empty() && llvm::all_of(field, llvm::isHexDigit);
}

bool needsHex(llvm::StringRef field) {
  return isHexWord(field) && !llvm::all_of(field, llvm::isDigit) &&
         (field.starts_with_insensitive("0b") || !Number::parse(field));
}

bool isZeroPadded(llvm::StringRef field) {
  return field.size() > 1 && field.starts_with("0") && isHexWord(field);
}

/// Whether the row is 0, 1, 2, ..., as pandas heads columns that have no names.
bool countsUp(Row row) {
  return llvm::all_of(llvm::enumerate(row), [](const auto &field) {
    return field.value() == std::to_string(field.index());
  });
}

class TableReader {
public:
  TableReader(llvm::MemoryBufferRef bytes, const Port &port)
      : text(std::make_shared<Text>(bytes)), port(port),
        cells(std::make_shared<TextCells>(text)) {}

  llvm::Expected<SharedCells> read(bool isHex, std::vector<Note> &warnings) {
    if (text->content().contains('\0'))
      return refuse(wholeFile(), "this is neither text nor a .npy file; save "
                                 "the data as .npy, JSON or CSV");
    split();
    for (llvm::StringRef field : fields)
      if (field.starts_with("@") && isHexWord(field.drop_front()) &&
          (field.data() != fields[0].data() ||
           !field.drop_front().ltrim('0').empty()))
        return refuse(text->locate(field), "only a dump that starts at address "
                                           "0 and has no other can be read");
    warnOfThousands(warnings);
    if (isHex || looksHex(warnings))
      cells->notation = TextCells::Notation::Hex;
    dropHeaders(warnings);
    for (Row row : rows)
      llvm::append_range(cells->fields, row);
    std::optional<Shape> shape = fit();
    if (!shape)
      return explainShape();
    cells->shape = *shape;
    warnOfPadding(warnings);
    return cells;
  }

private:
  Location wholeFile() const { return {text->locate(text->content()).file}; }

  void split() {
    std::vector<llvm::StringRef> lines = dataLines(text->content());
    char delimiter = findDelimiter(lines);
    if (delimiter == ';')
      cells->notation = TextCells::Notation::DecimalComma;
    std::vector<size_t> starts = {0};
    for (llvm::StringRef line : lines) {
      splitLine(line, delimiter, fields);
      starts.push_back(fields.size());
    }
    for (size_t i = 0; i < lines.size(); ++i)
      if (starts[i + 1] > starts[i])
        rows.push_back(Row(fields).slice(starts[i], starts[i + 1] - starts[i]));
  }

  /// Where commas are decimal, 1.000 may be a thousand.
  void warnOfThousands(std::vector<Note> &warnings) const {
    static const llvm::Regex grouped("^-?[1-9][0-9]{0,2}[.][0-9]{3}$");
    if (cells->notation != TextCells::Notation::DecimalComma)
      return;
    auto found = llvm::find_if(fields, [](llvm::StringRef field) {
      return field.contains('.') && grouped.match(field);
    });
    if (found != fields.end())
      warnings.push_back({"read the point in " + quote(*found) +
                              " as decimal, not as grouping thousands",
                          text->locate(*found)});
  }

  /// The fields from the start of `row` to the end of the file.
  Row from(Row row) const {
    return Row(fields).drop_front(row.data() - fields.data());
  }

  /// One stray letter among decimals is a slip, and `a,b,c` on top is a header.
  bool looksHex(std::vector<Note> &warnings) const {
    auto first = llvm::find_if(
        rows, [](Row row) { return llvm::all_of(row, isHexWord); });
    if (first == rows.end())
      return false;
    Row words = from(*first);
    if (words.size() != cellCount(port))
      words = words.drop_front(first->size());
    const llvm::StringRef *proof = llvm::find_if(words, needsHex);
    if (proof == words.end() || !llvm::all_of(words, isHexWord))
      return false;
    auto sameLength = [&](llvm::StringRef word) {
      return word.size() == proof->size();
    };
    if (proof->size() > 1 && llvm::all_of(words, sameLength))
      return true;
    if (llvm::count_if(words, needsHex) < 2)
      return false;
    warnings.push_back({"read the file as hexadecimal because of " +
                            quote(*proof) + "; hex: before its name says so",
                        text->locate(*proof)});
    return true;
  }

  bool isValue(llvm::StringRef field) const {
    return !field.empty() &&
           TextCells::parse(field, cells->notation).form != Cell::Form::Invalid;
  }

  /// A line that mixes words and numbers may be a title or a slip. It is only
  /// dropped where the port's size shows that it is one line too many.
  bool isHeader(Row row) const {
    if (llvm::none_of(row, [&](llvm::StringRef word) { return isValue(word); }))
      return true;
    std::optional<size_t> wanted = cellCount(port);
    auto isWord = [&](llvm::StringRef word) {
      return !word.empty() && llvm::isAlpha(word.front()) &&
             (!isValue(word) || llvm::all_of(row, needsHex));
    };
    return wanted && from(row).size() - row.size() >= *wanted &&
           llvm::any_of(row, isWord);
  }

  void dropHeaders(std::vector<Note> &warnings) {
    auto data = llvm::find_if(rows, [&](Row row) {
      return !isHeader(row) || from(row).size() == cellCount(port);
    });
    // pandas leaves the corner above its column of row labels empty.
    bool numbered = data != rows.end() && data->size() > 1 &&
                    data->front().empty() && countsUp(data->drop_front());
    if (numbered)
      ++data;
    if (data != rows.begin())
      header = data[-1];
    // No count shows whether the line was meant as data.
    if (!cellCount(port) && data - rows.begin() > 1)
      warnings.push_back(
          {"skipped this line as a second header; # before it says so",
           text->locate(header.front())});
    else if (2 * llvm::count_if(
                     header,
                     [&](llvm::StringRef word) { return isValue(word); }) >
                 std::ssize(header) &&
             !numbered)
      warnings.push_back(
          {"skipped this line as a header, though most of it is numbers",
           text->locate(header.front())});
    rows.erase(rows.begin(), data);
    auto underHeader = [&](Row row) { return row.size() == header.size(); };
    if (header.size() > 1 && header.front().empty() &&
        llvm::all_of(rows, underHeader))
      for (Row &row : rows)
        row = row.drop_front();
  }

  /// The first row whose length is not that of the first.
  const Row *unevenRow() const {
    auto uneven = llvm::find_if(
        rows, [&](Row row) { return row.size() != rows.front().size(); });
    return uneven == rows.end() ? nullptr : &*uneven;
  }

  Shape tableShape() const {
    return {static_cast<int64_t>(rows.size()),
            static_cast<int64_t>(rows.front().size())};
  }

  /// Lines may break anywhere in a dump, but a table that has the look of
  /// another shape, such as the transposed one, is not a dump.
  std::optional<Shape> fit() const {
    std::optional<Shape> flat = fitCount(port, cells->size());
    if (rows.empty())
      return cellCount(port) == 0 ? flat : std::nullopt;
    if (port.shape.size() < 2)
      return flat;
    Shape table = tableShape();
    if (const Row *uneven = unevenRow())
      return uneven == &rows.back() && uneven->size() < rows.front().size()
                 ? flat
                 : std::nullopt;
    if (std::optional<Shape> shape = fitShape(port, table))
      return shape;
    if (!flat || llvm::is_contained(table, 1))
      return flat;
    bool transposed = *flat == Shape{table[1], table[0]};
    bool aligned = flat->back() % table[1] == 0 || table[1] % flat->back() == 0;
    return aligned && !transposed ? flat : std::nullopt;
  }

  llvm::Error explainShape() const {
    if (rows.empty() && header.empty())
      return wrongShape(wholeFile(), port, "the file has no numbers");
    if (rows.empty())
      return wrongShape(text->locate(header.front()), port,
                        "the file has no numbers, only text such as " +
                            quote(header.front()));
    for (size_t i = 0; i < cells->size(); ++i)
      if (cells->at(i).form == Cell::Form::Invalid)
        return refuse(cells->location(i),
                      quote(cells->fields[i]) + " is not a number");
    const Row *uneven = unevenRow();
    if (uneven)
      return wrongShape(text->locate(uneven->front()), port,
                        "the file has " + llvm::Twine(cells->size()) + ": " +
                            llvm::Twine(uneven->size()) + " on this line and " +
                            llvm::Twine(rows.front().size()) + " on the first");
    std::string found = "the file has " + counted(rows.size(), "line") +
                        " of " + std::to_string(rows.front().size());
    if (countsUp(rows.front()) &&
        cells->size() - rows.front().size() == cellCount(port))
      found += "; if the first is a header, start it with #";
    return wrongShape(text->locate(rows.front().front()), port, found);
  }

  void warnOfPadding(std::vector<Note> &warnings) const {
    auto padded = llvm::find_if(cells->fields, isZeroPadded);
    if (padded != cells->fields.end() &&
        cells->notation != TextCells::Notation::Hex)
      warnings.push_back({"read " + quote(*padded) +
                              " as decimal; if the file is hexadecimal, write "
                              "hex: before its name",
                          text->locate(*padded)});
  }

  std::shared_ptr<const Text> text;
  const Port &port;
  std::shared_ptr<TextCells> cells;
  /// Those of the headers too.
  std::vector<llvm::StringRef> fields;
  std::vector<Row> rows;
  /// The last line that was dropped.
  Row header;
};

} // namespace

llvm::Expected<SharedCells> readTable(llvm::MemoryBufferRef bytes,
                                      const Port &port, bool isHex,
                                      std::vector<Note> &warnings) {
  return TableReader(bytes, port).read(isHex, warnings);
}

} // namespace bittrue
