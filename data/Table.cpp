#include "data/Table.h"

#include "data/Declared.h"
#include "data/Doubts.h"
#include "data/MemoryImage.h"
#include "data/Rows.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {
namespace {

using llvm::StringRef;

bool isAddress(StringRef field) { return field.starts_with("@"); }

/// Whether the fields are `first`, `first` + 1, and so on.
bool countsFrom(size_t first, auto &&fields) {
  return llvm::all_of(fields, [&](StringRef field) {
    return Number::parse(field) == Number(first++);
  });
}

class TableReader {
public:
  TableReader(std::shared_ptr<Text> text, Rows split, const Port &port)
      : text(text), table(std::move(split)), rows(table.rows), port(port),
        wanted(cellCount(port)), cells(std::make_shared<TextCells>(text)) {}

  llvm::Expected<Samples> read(std::optional<Notation> stated, bool isDump) {
    bool hasAddresses = llvm::any_of(table.fields, isAddress);
    cells->notation = stated.value_or(
        isDump || hasAddresses ? Notation::Hex : Notation::Decimal);
    if (cells->notation == Notation::Decimal && table.delimiter == ';')
      cells->notation = Notation::DecimalComma;
    if (!table.isBracketed && !hasAddresses)
      if (llvm::Error error = dropHeaders(stated.has_value()))
        return error;
    dropLabels();
    for (Row row : rows)
      llvm::append_range(cells->fields, row);
    if (llvm::Error error =
            hasAddresses ? followAddresses(*cells, *text, port) : fit())
      return error;
    if (samples > 1)
      if (llvm::Error error = checkFirstSample(stated.has_value()))
        return error;
    if (!stated)
      if (llvm::Error error = checkNotation(*cells, *text, port.type.width))
        return error;
    if (table.preamble.empty() || radixOf(cells->notation) != 10)
      return cutIntoSamples(cells, samples);
    llvm::Expected<SharedCells> typed = asDeclared(cells, table.preamble, port);
    if (!typed)
      return typed.takeError();
    return cutIntoSamples(*typed, samples);
  }

private:
  /// A number, a slip in one, or what stands in for one.
  bool mayBeCell(StringRef field) const {
    StringRef start =
        field.substr(field.rfind('=') + 1).drop_until(llvm::isAlnum);
    return !field.empty() &&
           ((!start.empty() && llvm::isDigit(start.front())) ||
            field.starts_with("#") ||
            llvm::is_contained({"-", "?", "na", "n/a", "none", "nil"},
                               StringRef(field.lower())) ||
            (field.size() > 1 && field.ltrim("xXzZ").empty()) ||
            parseCell(field, cells->notation).form != Cell::Form::Invalid);
  }

  /// How many fields there are from the start of `row` to the end of the file.
  size_t countFrom(Row row) const {
    return Row(table.fields).end() - row.begin();
  }

  /// One with numbers among its words is a title only where the port's size
  /// shows that it is a line too many.
  bool isHeader(Row row) const {
    // pandas numbers the columns that have no names, after an empty corner.
    if (row.size() > 1 && row[0].empty() && countsFrom(0, row.drop_front()))
      return true;
    return countFrom(row) != wanted &&
           (llvm::none_of(row, [&](StringRef each) { return mayBeCell(each); })
                ? llvm::any_of(row, std::mem_fn(&StringRef::size))
                : wanted && countFrom(row) - row.size() >= *wanted &&
                      !row[0].empty() && !mayBeCell(row[0]));
  }

  llvm::Error dropHeaders(bool knowsRadix) {
    auto data = llvm::find_if_not(rows, [&](Row row) { return isHeader(row); });
    if (data == rows.begin())
      return llvm::Error::success();
    header = data[-1];
    headers.assign(rows.begin(), data);
    rows.erase(rows.begin(), data);
    return wanted ? llvm::Error::success() : checkHeaders(knowsRadix);
  }

  /// For where no count shows whether those lines were meant as data.
  llvm::Error checkHeaders(bool knowsRadix) const {
    if (headers.empty() || rows.empty())
      return llvm::Error::success();
    Row last = headers.back();
    auto isHex = [&](StringRef word) {
      return isWordOf(word, 16) && (word.size() > 1 || last.size() == 1);
    };
    if (!knowsRadix && llvm::all_of(last, isHex))
      return refuse(text->locate(last[0]),
                    "this line may be a header or hexadecimal; write dec: or "
                    "hex: before the file's name");
    if (headers.size() > 1 && headers.end()[-2].size() == rows[0].size() &&
        last.size() == rows[0].size())
      return refuse(text->locate(last[0]),
                    quote(last[0]) + " is not a number; if this line is a "
                                     "second header, start it with #");
    return llvm::Error::success();
  }

  /// A data set may have any length, so a line that is taken wrongly for a
  /// header, or for a sample, would go unseen.
  llvm::Error checkFirstSample(bool knowsRadix) const {
    for (Row row : headers)
      if (!row[0].empty() && row.size() == rows[0].size() &&
          llvm::any_of(row, [&](StringRef each) {
            return parseCell(each, cells->notation).form != Cell::Form::Invalid;
          }))
        return refuse(text->locate(row[0]),
                      quote(row[0]) + " " + notANumber(row[0]) +
                          "; if this line is a header, start it with #");
    if (!knowsRadix && headers.empty() && !table.isBracketed &&
        table.delimiter != ' ' && rows.size() > 1 && rows[0].size() > 1 &&
        countsFrom(0, rows[0]) && !countsFrom(rows[0].size(), rows[1]) &&
        llvm::all_of(rows[0],
                     [](StringRef each) { return isWordOf(each, 10); }))
      return refuse(text->locate(rows[0][0]),
                    "this line may be a sample or the header that pandas "
                    "writes; start it with #, or write dec: before the file's "
                    "name");
    return checkHeaders(knowsRadix);
  }

  bool firstColumnCounts() const {
    auto column = llvm::map_range(rows, [](Row row) { return row.front(); });
    return countsFrom(0, column) || countsFrom(1, column);
  }

  bool hasPortsRows() const {
    return port.shape.size() > 1 && port.shape.back() == std::ssize(rows[0]);
  }

  /// Drops the first column if its header says that it only names the rows.
  void dropLabels() {
    if (header.size() < 2 || rows.empty() || unevenRow() ||
        rows[0].size() != header.size())
      return;
    if (!header[0].empty() &&
        !(llvm::is_contained({"index", "idx", "unnamed: 0"},
                             StringRef(header[0].lower())) &&
          firstColumnCounts() && !hasPortsRows()))
      return;
    for (Row &row : rows)
      row = row.drop_front();
    header = header.drop_front();
    hadLabels = true;
  }

  /// The first row whose length is not that of the first.
  static const Row *unevenRow(llvm::ArrayRef<Row> some) {
    const auto *uneven = llvm::find_if(
        some, [&](Row row) { return row.size() != some.front().size(); });
    return uneven == some.end() ? nullptr : uneven;
  }
  const Row *unevenRow() const { return unevenRow(rows); }

  Shape tableShape() const { return {std::ssize(rows), std::ssize(rows[0])}; }

  /// Lines may break anywhere in a dump, but a table that has the look of
  /// another shape, such as the transposed one, is not a dump.
  std::optional<Shape> findShape(llvm::ArrayRef<Row> some, size_t count) const {
    std::optional<Shape> flat = fitCount(port, count);
    if (some.empty())
      return wanted == 0 ? flat : std::nullopt;
    if (port.shape.size() < 2)
      return flat;
    Shape found = {std::ssize(some), std::ssize(some[0])};
    if (const Row *uneven = unevenRow(some))
      return uneven == &some.back() && uneven->size() < some[0].size() &&
                     !table.isBracketed
                 ? flat
                 : std::nullopt;
    if (std::optional<Shape> shape = fitShape(port, found))
      return shape;
    if (!flat || llvm::is_contained(found, 1))
      return flat;
    bool transposed = *flat == Shape{found[1], found[0]};
    bool aligned = flat->back() % found[1] == 0 || found[1] % flat->back() == 0;
    return aligned && !transposed ? flat : std::nullopt;
  }

  /// Whether the rows are several samples. Each must have the same lines as the
  /// first, unless all are one list.
  bool areSamples() const {
    if (!wanted || *wanted == 0 || cells->size() <= *wanted ||
        cells->size() % *wanted != 0)
      return false;
    if (rows.size() == 1)
      return true;
    size_t lines = 0, count = 0;
    while (count < *wanted)
      count += rows[lines++].size();
    for (auto [index, row] : llvm::enumerate(rows))
      if (row.size() != rows[index % lines].size())
        return false;
    return count == *wanted &&
           findShape(llvm::ArrayRef(rows).take_front(lines), count);
  }

  /// What follows the row's last field.
  char after(Row row) const {
    StringRef content = text->content();
    StringRef rest =
        content.drop_front(row.back().end() - content.begin()).ltrim(" \t\"");
    return rest.empty() ? '\n' : rest.front();
  }

  /// Refuses columns that may hold different things, such as an index and a
  /// value, where they would run together and no count would show it.
  llvm::Error checkColumns() const {
    if (!rows.empty() && !header.empty() && table.delimiter == ' ' &&
        StringRef(",;|").contains(after(rows[0])) &&
        header[0].contains(after(rows[0])))
      return refuse(text->locate(header[0]),
                    "the header has a column in which no line has a value");
    auto isWide = [](Row row) { return row.size() > 1; };
    if (rows.size() < 2 || llvm::none_of(rows, isWide) || hasPortsRows())
      return llvm::Error::success();
    bool runsTogether =
        !wanted && (unevenRow() || !fitShape(port, tableShape()));
    Location where = text->locate(llvm::find_if(rows, isWide)->front());
    if ((runsTogether || !header.empty()) && !hadLabels && !unevenRow() &&
        firstColumnCounts())
      return wrongShape(where, port,
                        "the first column seems to count the lines; remove it, "
                        "head it 'index', or put all values on one line");
    // A list that is only wrapped has its delimiter at the end of a line too.
    bool isWrapped =
        table.delimiter == ' ' || after(rows[0]) == table.delimiter;
    if (runsTogether && (!isWrapped || header.size() > 1))
      return wrongShape(where, port,
                        "the file is a table of other columns; give one column "
                        "or one line, with decimal points");
    return llvm::Error::success();
  }

  llvm::Error fit() {
    std::optional<Shape> shape = findShape(rows, cells->size());
    if (!shape && areSamples()) {
      shape = port.shape;
      samples = cells->size() / *wanted;
    }
    if (!shape)
      return explainShape();
    cells->shape = *shape;
    const Shape &declared = table.declared;
    if (!declared.empty() &&
        (llvm::product_of(declared, size_t{1}) != cells->size() ||
         (declared.size() > 1 && (shape->size() > 1 || samples > 1) &&
          !fitSamples(port, declared))))
      return wrongShape(text->locate(table.fields.empty() ? text->content()
                                                          : table.fields[0]),
                        port,
                        "the array is declared with " +
                            describeShape(declared) + " and lists " +
                            llvm::Twine(cells->size()));
    if (!wanted && !rows.empty())
      if (llvm::Error error = checkWords(rows[0].size()))
        return error;
    return checkColumns();
  }

  /// Refuses the first of `count` cells that is not a number.
  llvm::Error checkWords(size_t count) const {
    for (size_t i = 0; i < count; ++i)
      if (cells->at(i).form == Cell::Form::Invalid)
        return refuse(cells->location(i),
                      quote(cells->fields[i]) + " " +
                          notANumber(cells->fields[i]) +
                          (i < rows[0].size() && !table.isBracketed
                               ? "; if this line is a header, start it with #"
                               : ""));
    return llvm::Error::success();
  }

  llvm::Error explainShape() const {
    if (rows.empty() && header.empty())
      return wrongShape(text->whole(), port, "the file has no numbers");
    if (rows.empty())
      return wrongShape(text->locate(header[0]), port,
                        "the file has no numbers, only text: " +
                            quote(header[0]) + " " + notANumber(header[0]));
    if (llvm::Error error = checkWords(cells->size()))
      return error;
    if (const Row *uneven = unevenRow())
      return wrongShape(text->locate(uneven->front()), port,
                        "the file has " + llvm::Twine(cells->size()) + ": " +
                            llvm::Twine(uneven->size()) + " on this line and " +
                            llvm::Twine(rows[0].size()) + " on the first");
    std::string found =
        "the file has " +
        counted(rows.size(), table.isBracketed ? "row" : "line") + " of " +
        std::to_string(rows[0].size());
    if (cells->size() - rows[0].size() == wanted)
      found += "; if the first is a header, start it with #";
    else if (cells->size() - rows.size() == wanted && firstColumnCounts())
      found += "; if the first column counts them, head it 'index'";
    else if (wanted && cells->size() > *wanted && *wanted &&
             cells->size() % *wanted == 0)
      found += "; in a data set, each sample starts a line";
    return wrongShape(text->locate(rows[0][0]), port, found);
  }

  std::shared_ptr<const Text> text;
  Rows table;
  /// Less the headers and labels, once those are dropped.
  std::vector<Row> &rows;
  const Port &port;
  std::optional<size_t> wanted;
  std::shared_ptr<TextCells> cells;
  /// The lines that were dropped, and the last of them less any label.
  std::vector<Row> headers;
  Row header;
  size_t samples = 1;
  bool hadLabels = false;
};

} // namespace

llvm::Expected<Samples> readTable(std::shared_ptr<Text> text, const Port &port,
                                  std::optional<Notation> stated, bool isDump) {
  llvm::Expected<Rows> rows = Rows::of(*text);
  if (!rows)
    return rows.takeError();
  return TableReader(text, std::move(*rows), port).read(stated, isDump);
}

} // namespace bittrue
