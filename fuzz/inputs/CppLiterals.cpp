#include "fuzz/inputs/CppLiterals.h"

#include "fuzz/inputs/CppTokens.h"
#include "ir/Limits.h"
#include "sim/data/Number.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

#include <cfloat>
#include <numbers>
#include <set>

namespace bittrue {
namespace {

using llvm::StringRef;

struct CppNumber {
  Dyadic value;
  bool isFloat = false;
};
using MaybeNumber = std::optional<CppNumber>;

MaybeNumber cppFloat(double value) {
  std::optional<Dyadic> exact = Dyadic::of(value);
  return exact ? MaybeNumber({*exact, true}) : std::nullopt;
}

MaybeNumber parseLiteral(StringRef token) {
  if (token.size() == 3 && token[0] == '\'')
    return CppNumber{Dyadic(token[1])};
  // The HLS types take numbers of any width as strings.
  bool isString = token.starts_with("\"");
  std::string spelling = token.trim('"').lower();
  std::erase(spelling, '\'');
  StringRef text = spelling;
  if (isString)
    text.consume_front("-");
  if (text.empty() || (!llvm::isDigit(text[0]) && text[0] != '.'))
    return std::nullopt;
  bool isHex = text.starts_with("0x");
  bool isFloat = text.find_first_of(isHex ? ".p" : ".e") != StringRef::npos;
  bool isSingle = isFloat && text.consume_back("f");
  text = text.rtrim("ulz");
  if (!isFloat && !isString && text.size() > 1 && text.size() < 24 &&
      text[0] == '0' && llvm::isDigit(text[1])) {
    uint64_t octal = 0;
    return text.getAsInteger(8, octal) ? MaybeNumber()
                                       : CppNumber{Dyadic(octal)};
  }
  std::optional<Number> number = Number::parse(text);
  if (!number)
    return std::nullopt;
  ElementType type = ElementType::floating(isSingle ? 32 : 64);
  return isFloat ? cppFloat(floatValue(number->toFloat(type), type))
                 : CppNumber{number->floor()};
}

/// 0 for what is no operator on numbers.
int precedenceOf(StringRef token) {
  return llvm::StringSwitch<int>(token)
      .Case("|", 1)
      .Case("^", 2)
      .Case("&", 3)
      .Cases({"<<", ">>"}, 4)
      .Cases({"+", "-"}, 5)
      .Cases({"*", "/", "%"}, 6)
      .Default(0);
}

std::optional<Dyadic> applyOperator(StringRef op, const Dyadic &a,
                                    const Dyadic &b, bool isFloat) {
  if (op == "+" || op == "-" || op == "*")
    return op == "+" ? a + b : op == "-" ? a - b : a * b;
  if (op == "<<" || op == ">>") {
    std::optional<int> amount = b.count(limits::width);
    if (!amount)
      return std::nullopt;
    return a.scaled(op == "<<" ? *amount : -*amount).floor();
  }
  BigInt left = a.floor(), right = b.floor();
  if (op != "/" && op != "%")
    return op == "|" ? left | right : op == "^" ? left ^ right : left & right;
  if (isFloat ? b.isZero() : right == 0)
    return std::nullopt;
  return isFloat ? a / b : Dyadic(op == "/" ? left / right : left % right);
}

/// Folds each expression as far as it is constant, and notes every number on
/// the way.
class LiteralFolder {
public:
  explicit LiteralFolder(std::vector<std::string> tokens)
      : tokens(std::move(tokens)) {
    using namespace std::numbers;
    for (auto [name, value] : {std::pair("M_PI", pi),
                               {"M_PI_2", pi / 2},
                               {"M_PI_4", pi / 4},
                               {"M_E", e},
                               {"M_LN2", ln2},
                               {"M_SQRT2", sqrt2},
                               {"FLT_EPSILON", FLT_EPSILON},
                               {"DBL_EPSILON", DBL_EPSILON}})
      names[name] = *cppFloat(value);
  }

  std::vector<Dyadic> run() {
    while (at < tokens.size()) {
      size_t start = at;
      StringRef before = start > 0 ? tokens[start - 1] : StringRef();
      // After an operator or a variable, a sum is no constant of its own.
      int least = precedenceOf(before);
      if (least == 0 && precedenceOf(peek()) != 0 && endsOperand(before))
        least = precedenceOf(peek());
      if (MaybeNumber number = expression(least + 1, 0))
        place(start, *number);
      else if (llvm::is_contained({";", "&&", "||", "?", "{"}, tokens[start]))
        steps.clear();
      at += at == start;
    }
    std::vector<Dyadic> all;
    std::set<Dyadic> seen;
    for (const Dyadic &number : llvm::concat<Dyadic>(compared, noted))
      for (const Dyadic &each : {number, -number})
        if (seen.insert(each).second)
          all.push_back(each);
    return all;
  }

private:
  static bool isComparison(StringRef token) {
    return llvm::is_contained({"<", ">", "<=", ">=", "==", "!=", "case"},
                              token);
  }
  static bool endsOperand(StringRef token) {
    return token == ")" || token == "]" ||
           (!token.empty() && token != "return" && token != "case" &&
            (llvm::isAlnum(token.back()) || token.back() == '_'));
  }

  /// Takes note of what the constant that began at `start` is for.
  void place(size_t start, const CppNumber &number) {
    StringRef before = start > 0 ? tokens[start - 1] : StringRef();
    if (start >= 2 && before == "=")
      names[tokens[start - 2]] = number;
    if (isComparison(before) || isComparison(peek()))
      compared.push_back(number.value);
    if (isComparison(before)) {
      std::optional<Dyadic> value = number.value;
      for (const auto &[undo, constant] : llvm::reverse(steps))
        if (value && (value = applyOperator(undo, *value, constant, true)) &&
            !value->isOutsized())
          compared.push_back(*value);
      steps.clear();
      return;
    }
    // The last of two arguments may be the low end of a range of bits.
    StringRef undo = llvm::StringSwitch<StringRef>(before)
                         .Case("*", "/")
                         .Case("/", "*")
                         .Case("<<", ">>")
                         .Case(">>", "<<")
                         .Case("^", "^")
                         .Case(",", peek() == ")" ? "<<" : "")
                         .Default(endsOperand(before) ? "-" : "");
    if (!undo.empty() && steps.size() < 8)
      steps.emplace_back(undo, number.value);
  }

  StringRef peek(size_t ahead = 0) const {
    return at + ahead < tokens.size() ? tokens[at + ahead] : StringRef();
  }
  bool take(StringRef token) {
    bool isNext = peek() == token;
    at += isNext;
    return isNext;
  }

  MaybeNumber note(MaybeNumber number) {
    // Tables of weights can be very long.
    constexpr size_t mostNoted = 1 << 14;
    if (!number || number->value.isOutsized())
      return std::nullopt;
    if (noted.size() < mostNoted && known.insert(number->value).second)
      noted.push_back(number->value);
    return number;
  }

  MaybeNumber operand(unsigned depth) {
    StringRef token = peek();
    if (token.empty() || depth == limits::nesting)
      return std::nullopt;
    if (take("-") || take("+") || take("~")) {
      MaybeNumber number = operand(depth + 1);
      if (number && token != "+")
        number->value = -number->value - Dyadic(token == "~");
      return note(number);
    }
    // A cast to a type of one word, in either spelling.
    bool isName = llvm::isAlpha(token[0]) || token[0] == '_';
    if (token == "(" && peek(2) == ")" && !names.contains(peek(1)) &&
        llvm::isAlpha(peek(1)[0])) {
      at += 3;
      return operand(depth + 1);
    }
    at += isName && peek(1) == "(";
    if (take("(")) {
      MaybeNumber number = expression(1, depth + 1);
      return take(")") ? number : std::nullopt;
    }
    auto named = names.find(token);
    MaybeNumber number =
        named == names.end() ? parseLiteral(token) : named->second;
    at += isName || number;
    return note(number);
  }

  MaybeNumber expression(int least, unsigned depth) {
    MaybeNumber left = operand(depth);
    while (left && precedenceOf(peek()) >= least) {
      StringRef op = tokens[at++];
      MaybeNumber right = expression(precedenceOf(op) + 1, depth + 1);
      if (!right)
        return std::nullopt;
      bool isFloat = left->isFloat || right->isFloat;
      auto value = applyOperator(op, left->value, right->value, isFloat);
      left = value ? note(CppNumber{*value, isFloat}) : std::nullopt;
    }
    return left;
  }

  std::vector<std::string> tokens;
  size_t at = 0;
  /// What was last assigned a constant.
  llvm::StringMap<CppNumber> names;
  /// How to undo what this condition has so far done to a variable.
  std::vector<std::pair<StringRef, Dyadic>> steps;
  std::vector<Dyadic> compared, noted;
  std::set<Dyadic> known;
};

} // namespace

std::vector<Dyadic> cppLiterals(StringRef text, StringRef path) {
  return LiteralFolder(cppTokens(text, path)).run();
}

} // namespace bittrue
