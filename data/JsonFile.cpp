#include "data/JsonFile.h"

#include "data/PortFlag.h"
#include "support/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

namespace bittrue {
namespace {

std::string describeStart(llvm::StringRef rest) {
  if (rest.empty())
    return "the file ends";
  if (rest.starts_with("/*"))
    return "found a comment with no end";
  const llvm::UTF8 *bytes = rest.bytes_begin();
  llvm::UTF32 code = 0;
  if (!llvm::isPrint(rest.front()) &&
      llvm::convertUTF8Sequence(&bytes, rest.bytes_end(), &code,
                                llvm::strictConversion) == llvm::conversionOK)
    return llvm::formatv("found the character U+{0:X-4}", code);
  return "found " + quote(rest.take_front(1));
}

/// A cursor over JSON text.
class Scanner {
public:
  Scanner(const Text &text, llvm::StringRef rest) : text(text), rest(rest) {}

  /// The text from the next token on.
  llvm::StringRef peek() {
    while (true) {
      rest = rest.drop_while(llvm::isSpace);
      if (rest.starts_with("//") || rest.starts_with("#"))
        rest = rest.substr(rest.find('\n'));
      else if (rest.starts_with("/*") && rest.substr(2).contains("*/"))
        rest = rest.substr(rest.find("*/", 2) + 2);
      else
        return rest;
    }
  }
  bool atContainer() {
    return peek().starts_with("[") || rest.starts_with("{");
  }

  llvm::Error fail(const llvm::Twine &wanted) {
    Location where = text.locate(peek());
    return refuse(where, "not valid JSON: expected " + wanted + ", but " +
                             describeStart(rest));
  }

  /// A string with its quotes, or a bare word.
  llvm::Expected<llvm::StringRef> scalar() {
    size_t end = peek().take_while(isWordCharacter).size();
    if (rest.starts_with("\"")) {
      for (end = 1; end < rest.size() && rest[end] != '"';)
        end += rest[end] == '\\' ? 2 : 1;
      if (end++ >= rest.size())
        return refuse(text.locate(rest),
                      "not valid JSON: the string has no end");
    }
    if (end == 0)
      return fail("a value");
    llvm::StringRef token = rest.take_front(end);
    rest = rest.drop_front(end);
    return token;
  }

  /// Calls `visit` with each key of the container at the cursor, to consume the
  /// value that goes with it.
  llvm::Error forEach(llvm::function_ref<llvm::Error(llvm::StringRef)> visit) {
    if (++depth > limits::nesting)
      return refuse(text.locate(rest),
                    "brackets nest deeper than the limit of " +
                        llvm::Twine(limits::nesting));
    bool isObject = rest.starts_with("{");
    llvm::StringRef closer = isObject ? "}" : "]";
    rest = rest.drop_front();
    while (!consume(closer)) {
      llvm::StringRef name;
      if (isObject)
        if (llvm::Error error = key().moveInto(name))
          return error;
      if (llvm::Error error = visit(name))
        return error;
      if (!consume(",") && !rest.starts_with(closer))
        return fail("',' or '" + closer + "'");
    }
    --depth;
    return llvm::Error::success();
  }

  llvm::Expected<llvm::StringRef> value() {
    if (!atContainer())
      return scalar();
    llvm::StringRef start = rest;
    if (llvm::Error error =
            forEach([&](llvm::StringRef) { return value().takeError(); }))
      return error;
    return start.drop_back(rest.size());
  }

private:
  static bool isWordCharacter(char c) {
    return llvm::isAlnum(c) || c == '+' || c == '-' || c == '.';
  }
  bool consume(llvm::StringRef token) {
    peek();
    return rest.consume_front(token);
  }
  llvm::Expected<llvm::StringRef> key() {
    if (!peek().starts_with("\""))
      return fail("a key in double quotes");
    llvm::Expected<llvm::StringRef> name = scalar();
    if (name && !consume(":"))
      return fail("':'");
    return name;
  }

  const Text &text;
  llvm::StringRef rest;
  unsigned depth = 0;
};

/// Gathers the scalars of nested lists, which must be a full box.
struct BoxReader {
  llvm::Error read(size_t depth) {
    llvm::StringRef start = scanner.peek();
    if (start.starts_with("{"))
      return uneven(start,
                    "an object, but numbers or lists of them are needed");
    if (!start.starts_with("[")) {
      if (depth != shape.size())
        return uneven(start, "a number where its neighbours are lists");
      llvm::StringRef token = llvm::cantFail(scanner.scalar());
      llvm::StringRef word = token.starts_with("\"")
                                 ? token.drop_front().drop_back().trim(' ')
                                 : token;
      // A blank string keeps its quotes, as an empty field is not compared.
      fields.push_back(word.empty() ? token : word);
      return llvm::Error::success();
    }
    if (depth == shape.size() && !fields.empty())
      return uneven(start, "a list where its neighbours are numbers");
    if (depth == shape.size())
      shape.push_back(dynamicSize);
    int64_t count = 0;
    if (llvm::Error error = scanner.forEach([&](llvm::StringRef) {
          ++count;
          return read(depth + 1);
        }))
      return error;
    if (shape[depth] != dynamicSize && shape[depth] != count)
      return uneven(start, "a list of " + llvm::Twine(count) +
                               " where the first is of " +
                               llvm::Twine(shape[depth]));
    shape[depth] = count;
    return llvm::Error::success();
  }

  llvm::Error uneven(llvm::StringRef at, const llvm::Twine &what) const {
    return refuse(text.locate(at), portName(port) + " has " + what);
  }

  const Text &text;
  const Port &port;
  Scanner scanner;
  std::vector<llvm::StringRef> &fields;
  Shape shape = {};
};

std::string unescape(llvm::StringRef key) {
  auto parsed = llvm::expectedToOptional(llvm::json::parse(key));
  return (parsed ? parsed->getAsString().value_or(key) : key).str();
}

} // namespace

llvm::Expected<JsonFile> JsonFile::parse(llvm::MemoryBufferRef bytes) {
  JsonFile file;
  file.text = std::make_shared<Text>(bytes);
  Scanner scanner(*file.text, file.text->content());
  if (llvm::Error error = scanner.value().moveInto(file.rootValue))
    return error;
  if (!scanner.peek().empty())
    return scanner.fail("the end of the file");
  return file;
}

std::vector<JsonFile::Member> JsonFile::members(llvm::StringRef value) const {
  std::vector<Member> members;
  Scanner scanner(*text, value);
  if (scanner.atContainer())
    llvm::cantFail(scanner.forEach([&](llvm::StringRef key) {
      members.push_back(
          {key.empty() ? "" : unescape(key), llvm::cantFail(scanner.value())});
      return llvm::Error::success();
    }));
  return members;
}

llvm::Expected<Samples> JsonFile::samples(llvm::StringRef value,
                                          const Port &port) const {
  auto cells = std::make_shared<TextCells>(text);
  BoxReader box = {*text, port, Scanner(*text, value), cells->fields};
  if (llvm::Error error = box.read(0))
    return error;
  std::optional<Fit> fit = fitSamples(port, box.shape);
  if (!fit)
    return wrongShape(locate(value), port,
                      "this is " + describeShape(box.shape));
  cells->shape = fit->shape;
  return cutIntoSamples(cells, fit->samples);
}

} // namespace bittrue
