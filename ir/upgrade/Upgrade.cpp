#include "ir/upgrade/Upgrade.h"

#include "ir/upgrade/Iterators.h"
#include "ir/upgrade/Syntax.h"
#include "ir/upgrade/Tosa.h"
#include "support/TextFile.h"

#include "llvm/ADT/StringMap.h"

using llvm::StringRef;

namespace bittrue::upgrade {
namespace {

/// No rule makes a sound op this many times as long.
constexpr size_t mostGrowth = 32;

/// Ops that have only changed their name. Those of the former `std` dialect are
/// listed without that prefix, as they were mostly written.
const llvm::StringMap<std::string> &renamedOps() {
  static const llvm::StringMap<std::string> table = [] {
    llvm::StringMap<std::string> names = {
        {"builtin.func", "func.func"},
        {"divi_signed", "arith.divsi"},
        {"divi_unsigned", "arith.divui"},
        {"remi_signed", "arith.remsi"},
        {"remi_unsigned", "arith.remui"},
        {"floordivi_signed", "arith.floordivsi"},
        {"ceildivi_signed", "arith.ceildivsi"},
        {"shift_left", "arith.shli"},
        {"shift_right_signed", "arith.shrsi"},
        {"shift_right_unsigned", "arith.shrui"},
        {"and", "arith.andi"},
        {"or", "arith.ori"},
        {"xor", "arith.xori"},
        {"sexti", "arith.extsi"},
        {"zexti", "arith.extui"},
        {"fpext", "arith.extf"},
        {"fptrunc", "arith.truncf"},
        {"ceilf", "math.ceil"},
        {"floorf", "math.floor"},
        {"arith.maxf", "arith.maximumf"},
        {"arith.minf", "arith.minimumf"},
        {"math.abs", "math.absf"},
        {"tosa.div", "tosa.intdiv"},
        {"tosa.int_div", "tosa.intdiv"},
        {"tosa.fully_connected", "tosa.conv2d"},
        {"tosa.reduce_prod", "tosa.reduce_product"},
        {"tosa.reluN", "tosa.clamp"},
        {"llvm.mlir.null", "llvm.mlir.zero"},
        {"bufferization.to_memref", "bufferization.to_buffer"}};
    auto movedTo = [&](StringRef dialect,
                       std::initializer_list<StringRef> ops) {
      for (StringRef op : ops)
        names[op] = (dialect + "." + op).str();
    };
    movedTo("func", {"func", "call", "call_indirect", "return"});
    movedTo("cf", {"assert", "br", "cond_br", "switch"});
    movedTo("math", {"absf", "copysign"});
    movedTo("arith", {"constant", "select", "addi",   "subi",   "muli",
                      "addf",     "subf",   "mulf",   "divf",   "remf",
                      "negf",     "cmpi",   "cmpf",   "trunci", "index_cast",
                      "bitcast",  "sitofp", "uitofp", "fptosi", "fptoui"});
    return names;
  }();
  return table;
}

/// Whether the token follows `%name =` or `%name:2 =`.
bool definesValue(const Editor &tokens, size_t index) {
  size_t name = tokens[index - 3] == ":" ? index - 4 : index - 2;
  return tokens[index - 1] == "=" && tokens[name].starts_with("%");
}

/// Whether a word without a dialect prefix is an op, and not an attribute or a
/// keyword in another op's syntax.
bool isBareOp(const Editor &tokens, size_t index) {
  StringRef word = tokens[index];
  StringRef next = tokens[index + 1];
  if (word == "constant" && next.starts_with("@"))
    return false;
  if (definesValue(tokens, index))
    return true;
  if (word == "func" &&
      llvm::is_contained<StringRef>({"private", "public", "nested"}, next))
    next = tokens[index + 2];
  if (word == "func" || word == "call")
    return next.starts_with("@");
  if (word == "br")
    return next.starts_with("^");
  return llvm::is_contained<StringRef>(
             {"assert", "cond_br", "switch", "call_indirect"}, word) &&
         next.starts_with("%");
}

/// Renames the op here, in custom or generic syntax, if there is one.
void renameOp(Editor &tokens, size_t index) {
  StringRef word = tokens[index];
  bool isGeneric = word.starts_with("\"");
  StringRef name = word.trim('"');
  std::string modern = modernOpName(name);
  if (modern == name || tokens[index + 1] == "=")
    return;
  if (isGeneric && tokens[index + 1] == "(")
    tokens.replace(index, '"' + modern + '"');
  else if (!isGeneric && (name.contains('.') || isBareOp(tokens, index)))
    tokens.replace(index, modern);
}

} // namespace

std::string modernOpName(StringRef name) {
  StringRef rest = name;
  if (rest.consume_front("hcl."))
    return ("allo." + rest).str();
  rest.consume_front("std.");
  auto renamed = renamedOps().find(rest);
  return renamed == renamedOps().end() ? name.str() : renamed->second;
}

llvm::Expected<Upgraded> upgradeText(StringRef text, StringRef name) {
  llvm::Expected<std::vector<Token>> lexed = tokenize(text, name);
  if (!lexed)
    return lexed.takeError();
  Editor tokens(text, std::move(*lexed));
  if (std::optional<size_t> item = findWrongIterator(tokens))
    return refuse(locationAt(text, tokens[*item].data() - text.data(), name),
                  R"(an iterator type is "parallel" or "reduction")");

  // Backwards, so that a rule finds its operands and types upgraded already.
  Upgraded result;
  for (size_t index = tokens.size(); index-- > 0;) {
    StringRef word = tokens[index];
    result.saysHcl |= word.ltrim("!\"").starts_with("hcl.");
    result.hasLocations |= word == "loc";
    if (word.starts_with("!hcl."))
      tokens.replace(index, "!allo" + word.drop_front(4));
    // A window was a reduction whose loops a convolution slides.
    if (word == "\"window\"" && StringRef("[,").contains(tokens[index - 1]))
      tokens.replace(index, "\"reduction\"");
    if (tokens.isAmongOps(index))
      renameOp(tokens, index);
    upgradeSyntax(tokens, index);
    upgradeTosaSyntax(tokens, index);
    // Some rules repeat a type, so ops within types would double it each time.
    if (tokens.bytesWritten() > mostGrowth * text.size())
      return refuse(locationAt(text, word.data() - text.data(), name),
                    "this op is malformed");
  }
  result.edited = tokens.finish();
  return result;
}

} // namespace bittrue::upgrade
