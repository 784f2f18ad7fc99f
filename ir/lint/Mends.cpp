#include "ir/lint/Mends.h"

#include "ir/Hints.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include "llvm/Support/Regex.h"

using namespace mlir;

namespace bittrue {
namespace {

/// A line, cut where an op or a word starts.
struct Cut {
  Cut(Linter &linter, const Location &place) : line(place.line) {
    StringRef text = linter.line(line).rtrim('\r');
    head = text.take_front(place.column - 1);
    tail = text.substr(place.column - 1);
  }

  std::optional<Mend> with(const Twine &description,
                           const Twine &newTail) const {
    if (tail.empty() || newTail.str() == tail)
      return std::nullopt;
    return Mend{description.str(), line, (head + newTail).str()};
  }
  std::optional<Mend> replacing(const Twine &description, const Twine &pattern,
                                const Twine &by) const {
    return with(description, llvm::Regex(pattern.str()).sub(by.str(), tail));
  }

  unsigned line;
  StringRef head, tail;
};

/// Where an op's attributes stand or may stand: at the first `{`, `:`, `->` or
/// comment that is in no brackets.
size_t attributePlace(StringRef text) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    StringRef rest = text.substr(at);
    if (depth == 0 &&
        (StringRef("{:").contains(rest[0]) || rest.starts_with("->") ||
         rest.starts_with("//") || rest.starts_with("loc(")))
      return at;
    depth +=
        StringRef("([<").contains(rest[0]) - StringRef(")]>").contains(rest[0]);
  }
  return text.size();
}

std::optional<Mend> toggleMark(Linter &linter, Operation *op) {
  Cut cut(linter, locate(op));
  std::string where = " the " + userOpName(op);
  if (isMarked(op))
    return cut.replacing(
        "drop `unsigned` from" + where,
        " *[{]unsigned[}]|, *unsigned[[:>:]]|[[:<:]]unsigned, *", "");
  size_t at = attributePlace(cut.tail);
  bool hasAttributes = cut.tail.substr(at).starts_with("{");
  if (isa<arith::ConstantOp>(op) && !hasAttributes &&
      !cut.tail.starts_with("\""))
    at = cut.tail.find(' ') + 1;
  return cut.with("add `unsigned` to" + where,
                  hasAttributes
                      ? cut.tail.take_front(at + 1).str() + "unsigned, " +
                            cut.tail.substr(at + 1).str()
                      : cut.tail.take_front(at).rtrim().str() + " {unsigned} " +
                            cut.tail.substr(at).str());
}

} // namespace

std::optional<Mend> respell(Linter &linter, Operation *op, StringRef spelling) {
  Cut cut(linter, locate(op));
  auto [name, predicate] = spelling.split(' ');
  if (predicate.empty())
    return cut.replacing("use " + spelling, "[a-z_.]+", name);
  if (!cut.tail.starts_with("\""))
    return cut.replacing("use " + spelling,
                         "[[:<:]][su]" + predicate.drop_front() + "[[:>:]]",
                         predicate);
  // In both dialects, an unsigned predicate's number is 4 above its twin's.
  int64_t number = op->getAttrOfType<IntegerAttr>("predicate").getInt();
  return cut.replacing("use " + spelling, "predicate *= *[0-9]+",
                       "predicate = " +
                           Twine(number + (predicate[0] == 'u' ? 4 : -4)));
}

std::optional<Mend> flipSign(Linter &linter, Value value) {
  if (!isSignless(value.getType()) || value.getType().isInteger(1))
    return std::nullopt;
  if (Operation *op = value.getDefiningOp())
    return isa<func::CallOp>(op) || op->getNumRegions()
               ? std::nullopt
               : toggleMark(linter, op);
  auto function = dyn_cast<func::FuncOp>(value.getParentBlock()->getParentOp());
  if (!function || !value.getParentBlock()->isEntryBlock())
    return std::nullopt;
  Hint hint = argumentHint(function, cast<BlockArgument>(value).getArgNumber());
  if (!hint.letter)
    return std::nullopt;
  std::string letters =
      function->getAttrOfType<StringAttr>(hint.attribute).str();
  letters[hint.position] = hint.isUnsigned() ? 's' : 'u';
  return setHints(linter, function, hint.attribute, letters);
}

std::optional<Mend> setHints(Linter &linter, func::FuncOp function,
                             StringRef attribute, StringRef letters) {
  if (!llvm::all_of(letters, [](char each) {
        return each == '_' || llvm::isAlpha(each);
      }))
    return std::nullopt;
  std::string entry = (attribute + " = \"" + letters + "\"").str(),
              description = "write " + entry;
  if (function->hasAttr(attribute))
    return Cut(linter, linter.locateWord(function, attribute))
        .replacing(description, attribute + " *= *\"[^\"]*\"", entry);
  if (!function->getDiscardableAttrDictionary().empty())
    return Cut(linter, linter.locateWord(function, "attributes"))
        .replacing(description, "^attributes *[{]",
                   "attributes {" + entry + ", ");
  return Cut(linter, locate(function))
      .replacing(description, "[{] *$", "attributes {" + entry + "} {");
}

} // namespace bittrue
