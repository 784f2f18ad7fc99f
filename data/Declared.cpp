#include "data/Declared.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

namespace bittrue {
namespace {

using llvm::StringRef;

/// Its width is 0 where that is not spelled as a number.
using CType = std::optional<ElementType>;

std::vector<StringRef> identifiersOf(StringRef code) {
  auto isPart = [](char each) { return llvm::isAlnum(each) || each == '_'; };
  std::vector<StringRef> words;
  while (!(code = code.drop_until(isPart)).empty()) {
    words.push_back(code.take_while(isPart));
    code = code.drop_front(words.back().size());
  }
  return words;
}

CType hlsTypeIn(StringRef statement) {
  static const llvm::Regex pattern(
      "a([pc])_(u?)(int|fixed) *<([^,>]*)(,([^,>]*))?(,([^,>]*))?");
  llvm::SmallVector<StringRef> parts;
  if (!pattern.match(statement, &parts))
    return std::nullopt;
  bool isFixed = parts[3] == "fixed";
  bool isSigned = parts[1] == "p" ? parts[2].empty()
                                  : parts[isFixed ? 8 : 6].trim() != "false";
  uint16_t width = 0;
  int16_t whole = 0;
  if (parts[4].trim().getAsInteger(10, width) ||
      (isFixed && parts[6].trim().getAsInteger(10, whole)))
    width = 0;
  return isFixed ? ElementType::fixed(width, width - whole, isSigned)
                 : ElementType::integer(width, isSigned);
}

/// The type that a declaration names.
CType typeIn(StringRef statement, const llvm::StringMap<CType> &aliases) {
  if (CType type = hlsTypeIn(statement))
    return type;
  std::vector<StringRef> words = identifiersOf(statement);
  auto has = [&](StringRef word) { return llvm::is_contained(words, word); };
  for (StringRef word : words) {
    if (aliases.contains(word))
      return aliases.lookup(word);
    if (llvm::is_contained({"float", "double", "half", "_Float16", "__fp16"},
                           word))
      return ElementType::floating(0);
    bool isSigned = !word.consume_front("u");
    if (uint8_t width = 0; word.consume_front("int") &&
                           word.consume_back("_t") &&
                           !word.getAsInteger(10, width))
      return ElementType::integer(width, isSigned);
  }
  if (llvm::none_of(
          std::array{"char", "short", "int", "long", "signed", "unsigned"},
          has))
    return std::nullopt;
  return ElementType::integer(has("char")    ? 8
                              : has("short") ? 16
                              : has("long")  ? 64
                                             : 32,
                              !has("unsigned"));
}

CType arrayTypeIn(StringRef preamble) {
  llvm::StringMap<CType> aliases;
  CType type;
  for (StringRef statement : llvm::split(preamble, ';')) {
    statement = statement.substr(statement.find_last_of("{}") + 1)
                    .take_until([](char each) { return each == '['; });
    std::vector<StringRef> words = identifiersOf(statement);
    if (words.size() < 3 || (words[0] != "typedef" && words[0] != "using")) {
      type = typeIn(statement, aliases);
      continue;
    }
    bool isUsing = words[0] == "using";
    StringRef name = isUsing ? words[1] : words.back();
    type =
        typeIn(isUsing ? statement.split('=').second
                       : statement.take_front(name.begin() - statement.begin()),
               aliases);
    // Each branch of a conditional may define the name.
    auto [alias, isNew] = aliases.try_emplace(name, type);
    if (!isNew && alias->second != type)
      alias->second.reset();
  }
  return type;
}

/// Cells in which no literal is a pattern of bits.
class NumberCells final : public Cells {
public:
  explicit NumberCells(SharedCells cells) : cells(std::move(cells)) {
    shape = this->cells->shape;
  }

  size_t size() const override { return cells->size(); }
  Cell at(size_t index) const override {
    Cell cell = cells->at(index);
    if (cell.form == Cell::Form::Bits)
      cell.form = Cell::Form::Exact;
    return cell;
  }
  Location location(size_t index) const override {
    return cells->location(index);
  }
  std::string spelling(size_t index) const override {
    return cells->spelling(index);
  }

private:
  SharedCells cells;
};

/// Whether an array of `type` would hand the port another number than the
/// cell's own would.
bool changesCell(const ElementType &type, const Number &number,
                 const ElementType &port) {
  if (!number.isFinite())
    return false;
  BigInt steps = number.floor(type.fraction),
         end = BigInt(1) << (type.width - type.isSigned);
  if ((port.isFloat() || port.fraction > type.fraction) &&
      Number::scaled(steps, -type.fraction).toDouble() != number.toDouble())
    return true;
  // A port that is no wider has its own word on what it cannot hold.
  return (port.isFloat() || static_cast<int>(port.width) - port.fraction >
                                static_cast<int>(type.width) - type.fraction) &&
         (steps >= end || steps < (type.isSigned ? -end : BigInt(0)));
}

} // namespace

llvm::Expected<SharedCells> asDeclared(std::shared_ptr<const TextCells> cells,
                                       StringRef preamble, const Port &port) {
  CType type = arrayTypeIn(preamble);
  bool isReal = type && type->kind != ElementType::Kind::Integer;
  bool isRealPort = port.type.kind != ElementType::Kind::Integer;
  // An array of integers may hold the bits of reals that are no narrower.
  auto isBits = [&](const Cell &cell) {
    return cell.form == Cell::Form::Bits && !isReal && isRealPort;
  };
  for (size_t index = 0;
       index < cells->size() && (type ? type->width != 0 : isRealPort);
       ++index) {
    Cell cell = cells->at(index);
    auto refuseCell = [&](const llvm::Twine &problem) {
      return refuse(cells->location(index),
                    quote(cells->fields[index]) + problem);
    };
    if (!type && isBits(cell) && cell.number != Number())
      return refuseCell(" is bits or a number, by a type that the file does "
                        "not define; write it in decimal, or for bits write "
                        "hex: before the file's name");
    if (type && !(isBits(cell) && type->width >= port.type.width) &&
        changesCell(*type, cell.number, port.type))
      return refuseCell(" does not fit the array's own type, " +
                        toString(*type) + "; write the number that is meant");
  }
  if (isReal)
    return std::make_shared<NumberCells>(std::move(cells));
  return cells;
}

} // namespace bittrue
