#include "data/Rows.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral blanks = " \t\n\v\f[]{}";
/// What may stand where there is no field.
constexpr llvm::StringLiteral filling = " \t\n\v\f[]{};,|\x1A";

/// Whether `rest` starts a comment that ends with its line. A spreadsheet's
/// `#DIV/0!`, MSVC's `1.#INF` and VHDL's `16#FF#` are cells.
bool startsLineComment(StringRef before, StringRef rest) {
  static constexpr llvm::StringLiteral failures[] = {
      "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  if (rest.starts_with("#"))
    return (before.empty() || rest.drop_front().starts_with(" ") ||
            !(llvm::isAlnum(before.back()) || before.back() == '.')) &&
           llvm::none_of(failures, [&](StringRef each) {
             return rest.starts_with(each);
           });
  if (rest.starts_with("%") || (rest.starts_with("--") &&
                                !(rest.size() > 2 && llvm::isDigit(rest[2])))) {
    before = before.rtrim(" \t");
    return before.empty() || before.back() == '\n';
  }
  return rest.starts_with("//");
}

/// The `#if` or the like that starts `rest`, if that is first on its line.
StringRef directiveAt(StringRef before, StringRef rest) {
  static constexpr llvm::StringLiteral names[] = {
      "if",   "ifdef", "ifndef", "elif",    "elifdef", "elifndef",
      "else", "endif", "define", "include", "embed"};
  if (!rest.starts_with("#"))
    return {};
  before = before.rtrim(" \t");
  StringRef name = rest.drop_front().ltrim(" \t").take_while(llvm::isAlnum);
  if ((!before.empty() && before.back() != '\n') ||
      !llvm::is_contained(names, name))
    return {};
  return rest.take_front(name.end() - rest.begin());
}

struct Directive {
  /// In the text, where it is blanked.
  StringRef place;
  std::string spelling;
};

/// Gives the comments that C would take for directives.
std::vector<Directive> blankComments(Text &text) {
  std::vector<Directive> directives;
  StringRef all = text.content();
  size_t lastEnd = all.rfind("*/");
  for (size_t at = 0; (at = all.find_first_of("#/%-", at)) < all.size(); ++at) {
    StringRef rest = all.drop_front(at);
    if (StringRef name = directiveAt(all.take_front(at), rest); !name.empty())
      directives.push_back({name, name.str()});
    if (rest.starts_with("/*") && lastEnd < all.size() && lastEnd >= at + 2)
      text.blank(rest.take_front(rest.find("*/", 2) + 2));
    else if (startsLineComment(all.take_front(at), rest))
      text.blank(rest.take_front(rest.find('\n')));
  }
  return directives;
}

llvm::Error refuseDirective(const Text &text, const Directive &directive) {
  return refuse(text.locate(directive.place),
                quote(directive.spelling) +
                    " stands among the cells, so which of them count is up to "
                    "a compiler; remove it, or give the output of 'cpp -P'");
}

/// Where the next `= {` has its `=`.
size_t findInitialiser(StringRef text) {
  size_t at = text.find('=');
  while (at < text.size() && !text.drop_front(at + 1).ltrim().starts_with("{"))
    at = text.find('=', at + 1);
  return at;
}

Shape declaredSizes(StringRef declaration) {
  Shape sizes;
  while ((declaration = declaration.rtrim()).consume_back("]")) {
    auto [before, size] = declaration.rsplit('[');
    uint32_t number = 0;
    if (size.trim().getAsInteger(10, number))
      return {};
    sizes.insert(sizes.begin(), number);
    declaration = before;
  }
  return sizes;
}

/// Leaves only the braces of `... = {...};`, if the text has that.
llvm::Error isolateInitialiser(Text &text, llvm::ArrayRef<Directive> directives,
                               Rows &rows) {
  StringRef all = text.content();
  size_t start = findInitialiser(all), end = all.find(';', start);
  if (end == StringRef::npos || !all.take_front(end).rtrim().ends_with("}")) {
    // In a bare list, only an `#endif` shows that `# if` is not a comment.
    bool hasConditional = llvm::any_of(directives, [](const Directive &each) {
      return each.spelling.ends_with("endif");
    });
    return hasConditional ? refuseDirective(text, directives.front())
                          : llvm::Error::success();
  }
  if (size_t second = findInitialiser(all.drop_front(start + 1));
      second != StringRef::npos)
    return refuse(text.locate(all.drop_front(start + 1 + second)),
                  "the file initialises a second array, and a port takes one");
  for (const Directive &directive : directives)
    if (size_t at = directive.place.begin() - all.begin();
        at > start && at < end)
      return refuseDirective(text, directive);
  rows.declared = declaredSizes(all.take_front(start));
  rows.preamble = all.take_front(start);
  text.blank(all.take_front(start + 1));
  text.blank(all.drop_front(end));
  return llvm::Error::success();
}

/// The lines, or what stands between closing brackets, that hold something.
std::vector<StringRef> linesOf(StringRef text, bool isBracketed) {
  std::vector<StringRef> lines;
  while (!text.empty()) {
    StringRef line = text.take_front(isBracketed ? text.find_first_of("]};")
                                                 : text.find('\n'));
    text = text.substr(line.size() + 1);
    if (isBracketed)
      line = line.ltrim(filling);
    // A lone "" is how CSV tells an empty cell from a blank line.
    if (line.trim(blanks) == "\"\"" ||
        !line.trim(" \t\n\v\f[]{};,|\x1A\"").empty())
      lines.push_back(line.rtrim(filling));
  }
  return lines;
}

/// A title may hold any character, so lines that start like a number decide.
char findDelimiter(llvm::ArrayRef<StringRef> lines) {
  auto isNumeric = [](StringRef line) {
    line = line.ltrim(" \t[{\"+-.");
    return !line.empty() && llvm::isDigit(line.front());
  };
  bool anyNumeric = llvm::any_of(lines, isNumeric);
  for (char delimiter : {';', ',', '|'})
    for (StringRef line : lines)
      if (line.contains(delimiter) && (!anyNumeric || isNumeric(line)))
        return delimiter;
  // Tabs count one by one where that makes a full table with some empty cells.
  auto hasGap = [](StringRef line) {
    return line.starts_with("\t") || line.contains("\t\t");
  };
  bool isTabbed = llvm::any_of(lines, hasGap) && !llvm::all_of(lines, hasGap) &&
                  llvm::all_equal(llvm::map_range(
                      lines, [](StringRef line) { return line.count('\t'); }));
  return isTabbed ? '\t' : ' ';
}

void splitLine(StringRef line, char delimiter, std::vector<StringRef> &fields) {
  StringRef stops =
      delimiter == ' ' ? StringRef(blanks) : StringRef(&delimiter, 1);
  while (!line.empty()) {
    line = line.ltrim(delimiter == '\t' ? StringRef(" ") : StringRef(blanks));
    size_t closingQuote = line.starts_with("\"") ? line.find('"', 1) : 0;
    size_t end = line.find_first_of(stops, closingQuote);
    StringRef field = line.take_front(end).rtrim(blanks);
    line = line.substr(end).substr(1);
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
      field = field.drop_front().drop_back().trim(blanks);
    fields.push_back(field);
  }
}

} // namespace

llvm::Expected<Rows> Rows::of(Text &text) {
  Rows made;
  std::vector<Directive> directives = blankComments(text);
  if (llvm::Error error = isolateInitialiser(text, directives, made))
    return error;
  StringRef content = text.content().ltrim();
  made.isBracketed = content.starts_with("{") ||
                     (content.starts_with("[") &&
                      content.drop_front().ltrim().starts_with("["));
  std::vector<StringRef> lines = linesOf(text.content(), made.isBracketed);
  made.delimiter = findDelimiter(lines);
  std::vector<size_t> starts = {0};
  for (StringRef line : lines) {
    splitLine(line, made.delimiter, made.fields);
    starts.push_back(made.fields.size());
  }
  for (auto [start, end] : llvm::zip(starts, llvm::drop_begin(starts)))
    made.rows.push_back(Row(made.fields).slice(start, end - start));
  return made;
}

} // namespace bittrue
