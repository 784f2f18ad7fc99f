#include "data/MemoryImage.h"

#include "data/PortFlag.h"
#include "support/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace bittrue {
namespace {

using llvm::StringRef;

/// Where a file says what it is.
StringRef preambleOf(const Text &text) {
  return text.content().take_front(1 << 16);
}

bool isKeyCharacter(char each) { return llvm::isAlnum(each) || each == '_'; }

/// Takes `KEY =` off the front of `rest`, and gives the key; empty if none.
StringRef consumeKey(StringRef &rest) {
  StringRef key = rest.take_while(isKeyCharacter),
            after = rest.drop_front(key.size()).ltrim();
  if (key.empty() || !after.consume_front("="))
    return {};
  rest = after.ltrim();
  return key;
}

std::vector<StringRef> wordsOf(StringRef list) {
  std::vector<StringRef> words;
  constexpr llvm::StringLiteral gaps = " \t\n\v\f,";
  while (!(list = list.ltrim(gaps)).empty()) {
    words.push_back(list.take_front(list.find_first_of(gaps)));
    list = list.drop_front(words.back().size());
  }
  return words;
}

std::optional<Notation> radixNamed(StringRef name) {
  return llvm::StringSwitch<std::optional<Notation>>(name.lower())
      .Cases({"16", "hex", "h"}, Notation::Hex)
      .Cases({"10", "dec", "uns", "d", "u"}, Notation::DecimalBits)
      .Cases({"8", "oct", "o"}, Notation::Octal)
      .Cases({"2", "bin", "b"}, Notation::Binary)
      .Default(std::nullopt);
}

/// The words of a memory, by address. A later word replaces an earlier one.
class Image {
public:
  Image(TextCells &cells, const Text &text, const Port &port)
      : cells(cells), text(text), port(port) {}

  /// Repeats `words` from `first` up to, but without, `end`.
  llvm::Error put(uint64_t first, uint64_t end, llvm::ArrayRef<StringRef> words,
                  StringRef address) {
    if (end <= first || end > cellCount(port).value_or(limits::elements))
      return wrongShape(text.locate(address), port,
                        "the words at " + quote(address) + " lie outside them");
    written += end - first;
    if (written > 2 * limits::elements)
      return refuse(text.locate(address),
                    "the file fills its memory over and over");
    cells.fields.resize(std::max<size_t>(cells.fields.size(), end));
    for (uint64_t at = first; at < end; ++at)
      cells.fields[at] = words[(at - first) % words.size()];
    return llvm::Error::success();
  }

  llvm::Error gapAt(uint64_t address) const {
    return refuse(text.whole(),
                  llvm::formatv("the file has no word for the address {0:x}, "
                                "and {1} starts at 0 and has no gaps",
                                address, portName(port)));
  }

  llvm::Error fit() {
    auto gap = llvm::find(cells.fields, StringRef());
    if (gap != cells.fields.end())
      return gapAt(gap - cells.fields.begin());
    std::optional<Shape> shape = fitCount(port, cells.size());
    if (!shape)
      return wrongShape(text.whole(), port,
                        "the file has " + counted(cells.size(), "word"));
    cells.shape = *shape;
    return llvm::Error::success();
  }

  /// `stated` is the file's word for its radix, and may be empty.
  llvm::Error setRadix(StringRef stated, std::optional<Notation> asked) {
    std::optional<Notation> own = radixNamed(stated);
    if (!stated.empty() && !own)
      return refuse(text.locate(stated), quote(stated) + " is not a radix");
    if (own && asked && radixOf(*own) != radixOf(*asked))
      return refuse(text.locate(stated),
                    "the file gives its radix as " + quote(stated) +
                        ", but the word before its name gives another");
    if (!own && !asked)
      return refuse(text.whole(), "the file does not give its radix; write "
                                  "hex:, dec: or bin: before its name");
    cells.notation = asked ? *asked : *own;
    return llvm::Error::success();
  }

  /// No format says whether words that are narrower than the port have a sign.
  llvm::Error checkWidth(StringRef stated) const {
    unsigned width = 0;
    if (stated.getAsInteger(10, width) || width == 0 ||
        width >= port.type.width || !port.type.isSigned ||
        radixOf(cells.notation) == 10)
      return llvm::Error::success();
    for (size_t index = 0; index < cells.size(); ++index)
      if (cells.at(index).number.floor() >> (width - 1) == 1)
        return refuse(
            cells.location(index),
            llvm::formatv("{0} has the top one of its {1} bits set, and the "
                          "file does not say if that is a sign; write hex: or "
                          "bin: before its name to fill {2} with zeros",
                          quote(cells.fields[index]), width,
                          toString(port.type)));
    return llvm::Error::success();
  }

private:
  TextCells &cells;
  const Text &text;
  const Port &port;
  uint64_t written = 0;
};

void blankMifComments(Text &text) {
  for (StringRef rest = text.content(); !rest.empty();) {
    size_t length = rest.starts_with("--")  ? rest.find('\n')
                    : rest.starts_with("%") ? rest.find('%', 1) + 1
                                            : 0;
    text.blank(rest.take_front(length));
    rest = rest.substr(std::max<size_t>(length, 1));
  }
}

/// `A : D ...` or `[A..B] : D ...`.
llvm::Error putMifEntry(Image &image, const Text &text, StringRef entry,
                        unsigned radix) {
  auto [address, list] = entry.split(':');
  address = address.trim();
  std::vector<StringRef> words = wordsOf(list);
  StringRef range = address;
  bool isRange = range.consume_front("[") && range.consume_back("]");
  auto [low, high] = range.split("..");
  uint32_t first = 0, last = 0;
  if (words.empty() || low.trim().getAsInteger(radix, first) ||
      (isRange ? high.trim().getAsInteger(radix, last) : !high.empty()))
    return refuse(text.locate(entry),
                  "expected 'ADDRESS : WORDS;' or '[FIRST..LAST] : WORDS;', "
                  "but found " +
                      quote(entry));
  return image.put(first, isRange ? uint64_t{last} + 1 : first + words.size(),
                   words, address);
}

} // namespace

bool isCoe(const Text &text) {
  StringRef preamble = preambleOf(text);
  return llvm::any_of(
      std::array{"memory_initialization_vector", "coefdata"}, [&](auto key) {
        StringRef rest = preamble.substr(preamble.rfind_insensitive(key));
        return !consumeKey(rest).empty() && !rest.starts_with("{");
      });
}

bool isMif(const Text &text) {
  StringRef preamble = preambleOf(text);
  return llvm::all_of(
      std::array{"depth", "content", "begin", ";"},
      [&](auto key) { return preamble.contains_insensitive(key); });
}

std::optional<Notation> statedRadix(const Text &text) {
  return radixNamed(
      preambleOf(text).split("dataradix=").second.take_while(llvm::isAlnum));
}

llvm::Expected<SharedCells> readCoe(std::shared_ptr<Text> text,
                                    const Port &port,
                                    std::optional<Notation> asked) {
  auto cells = std::make_shared<TextCells>(text);
  StringRef radix, width, listKey, rest = text->content();
  // What follows a semicolon on its line is a comment, unless it sets a key.
  for (bool isComment = false; !(rest = rest.ltrim(" \t\x1A")).empty();) {
    StringRef key = consumeKey(rest);
    if (key.empty()) {
      if (!isComment && !StringRef(";#\n").contains(rest.front()) &&
          !rest.starts_with("//"))
        return refuse(text->locate(rest),
                      "expected 'KEY = VALUE;', but found " +
                          quote(rest.split('\n').first));
      rest = rest.split('\n').second;
      isComment = false;
      continue;
    }
    bool isList = key.ends_with_insensitive("_vector") ||
                  key.equals_insensitive("coefdata");
    StringRef value = rest.take_front(rest.find_first_of(isList ? ";" : ";\n"));
    rest = rest.drop_front(value.size());
    isComment = rest.consume_front(";");
    if (isList && !std::exchange(listKey, key).empty())
      return refuse(text->locate(key), "the file has a second list of words");
    if (isList)
      cells->fields = wordsOf(value);
    else if (key.ends_with_insensitive("radix"))
      radix = value.trim();
    else if (key.ends_with_insensitive("width"))
      width = value.trim();
  }
  Image image(*cells, *text, port);
  if (llvm::Error error = image.setRadix(radix, asked))
    return error;
  // A filter's decimal coefficients are numbers, and may be real.
  if (cells->notation == Notation::DecimalBits &&
      listKey.equals_insensitive("coefdata"))
    cells->notation = Notation::Decimal;
  if (llvm::Error error = image.fit())
    return error;
  if (llvm::Error error = image.checkWidth(asked ? "" : width))
    return error;
  return cells;
}

llvm::Expected<SharedCells> readMif(std::shared_ptr<Text> text,
                                    const Port &port,
                                    std::optional<Notation> asked) {
  blankMifComments(*text);
  auto cells = std::make_shared<TextCells>(text);
  StringRef radix, addressRadix, width, rest = text->content().ltrim();
  for (StringRef key; !(key = consumeKey(rest)).empty();) {
    auto [value, after] = rest.split(';');
    if (key.equals_insensitive("data_radix"))
      radix = value.trim();
    else if (key.equals_insensitive("address_radix"))
      addressRadix = value.trim();
    else if (key.equals_insensitive("width"))
      width = value.trim();
    rest = value.end() == rest.end() ? rest.take_back(0) : after.ltrim();
  }
  for (StringRef keyword : {"CONTENT", "BEGIN"}) {
    if (!rest.consume_front_insensitive(keyword))
      return refuse(text->locate(rest), "expected " + keyword + ", but found " +
                                            quote(rest.split('\n').first));
    rest = rest.ltrim();
  }
  Image image(*cells, *text, port);
  // The format's own default, for both radices, is hex.
  if (llvm::Error error = image.setRadix(
          addressRadix,
          addressRadix.empty() ? Notation::Hex : std::optional<Notation>()))
    return error;
  unsigned addressBase = radixOf(cells->notation);
  if (llvm::Error error = image.setRadix(
          radix, radix.empty() ? asked.value_or(Notation::Hex) : asked))
    return error;
  while (!rest.starts_with_insensitive("end")) {
    if (!rest.contains(';'))
      return refuse(text->locate(rest), "the file ends before its END");
    auto [entry, after] = rest.split(';');
    if (llvm::Error error = putMifEntry(image, *text, entry, addressBase))
      return error;
    rest = after.ltrim();
  }
  if (llvm::Error error = image.fit())
    return error;
  if (llvm::Error error = image.checkWidth(asked ? "" : width))
    return error;
  return cells;
}

llvm::Error followAddresses(TextCells &cells, const Text &text,
                            const Port &port) {
  std::vector<StringRef> fields = std::exchange(cells.fields, {});
  Image image(cells, text, port);
  uint64_t next = 0;
  StringRef address = fields.front();
  for (StringRef field : fields) {
    if (field.starts_with("@")) {
      address = field;
      if (field.drop_front().getAsInteger(16, next))
        return refuse(text.locate(field), quote(field) + " is not an address");
      continue;
    }
    // So many words cannot fill all that lies before this one.
    if (next >= fields.size() && !cellCount(port))
      return image.gapAt(llvm::find(cells.fields, StringRef()) -
                         cells.fields.begin());
    if (llvm::Error error = image.put(next, next + 1, field, address))
      return error;
    ++next;
  }
  return image.fit();
}

} // namespace bittrue
