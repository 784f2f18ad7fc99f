// The part of Tosa.h that works on text.
#include "ir/upgrade/Tosa.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using llvm::StringRef;

namespace bittrue::upgrade {
namespace {

bool hasChangedForm(StringRef name) {
  static const llvm::StringSet<> names = {
      "apply_scale",     "argmax",      "avg_pool2d",
      "clamp",           "concat",      "const",
      "const_shape",     "conv2d",      "conv3d",
      "matmul",          "max_pool2d",  "depthwise_conv2d",
      "maximum",         "minimum",     "mul",
      "fully_connected", "negate",      "pad",
      "reduce_all",      "reduce_any",  "reduce_max",
      "reduce_min",      "reduce_prod", "reduce_product",
      "reduce_sum",      "reluN",       "rescale",
      "reshape",         "resize",      "reverse",
      "slice",           "tile",        "transpose",
      "transpose_conv2d"};
  return name.consume_front("tosa.") && names.contains(name);
}

/// Whether the dictionary has a mode without quotes, which is today's syntax.
bool hasBareMode(const Editor &tokens, size_t open) {
  for (size_t at = open + 1; at < tokens.closer(open);
       at = tokens.closer(at) + 1)
    if (tokens[at].ends_with("mode") && tokens[at + 1] == "=" &&
        !tokens[at + 2].empty() && llvm::isUpper(tokens[at + 2].front()))
      return true;
  return false;
}

/// The token after the operands of an op in custom syntax.
size_t skipOperands(const Editor &tokens, size_t at) {
  while (!llvm::is_contained<StringRef>({"", "{", "<", ":", "=", "}"},
                                        tokens[at]) &&
         !tokens[at].contains("tosa."))
    ++at;
  return at;
}

/// `tosa.op %a {...} :` and `"tosa.op"(%a) <{...}> {...} :` both become a
/// generic cast with one dictionary.
void disguise(Editor &tokens, size_t at) {
  bool isGeneric = tokens[at].starts_with("\"");
  if (isGeneric && tokens[at + 1] != "(")
    return;
  size_t next =
      isGeneric ? tokens.closer(at + 1) + 1 : skipOperands(tokens, at + 1);
  bool hasProperties = tokens[next] == "<" && tokens[next + 1] == "{";
  size_t attributes = hasProperties ? tokens.closer(next) + 1 : next;
  size_t colon = tokens.skipAttributes(attributes);
  if (tokens[colon] != ":" || hasBareMode(tokens, attributes))
    return;

  // The entries stay where they are, so that errors in them keep their places.
  std::string opening = ((isGeneric ? "{" : ") {") + disguiseKey + " = \"" +
                         tokens[at].trim('"') + "\"")
                            .str();
  auto merge = [&](size_t first, size_t brace) {
    bool isEmpty = tokens.closer(brace) == brace + 1;
    tokens.replace(first, brace,
                   std::exchange(opening, "") + (isEmpty ? "" : ", "));
    tokens.replace(tokens.closer(brace), tokens.closer(first), "");
  };
  if (hasProperties)
    merge(next, next + 1);
  if (attributes != colon)
    merge(attributes, attributes);
  tokens.replace(colon, opening + "} :");
  tokens.replace(at, isGeneric ? "\"builtin.unrealized_conversion_cast\""
                               : "\"builtin.unrealized_conversion_cast\"(");
}

/// `#tosa.conv_quant<input_zp = 1, weight_zp = 2>` becomes a dictionary.
void quantizationInfo(Editor &tokens, size_t at) {
  if (tokens[at + 1] != "<")
    return;
  tokens.replace(tokens.closer(at + 1), "}");
  tokens.replace(at, at + 1, "{");
}

/// `tosa.cond_if %c -> (tensor<i8>) {`
void conditional(Editor &tokens, size_t at) {
  size_t next = tokens[at + 2].starts_with("#") ? at + 3 : at + 2;
  if (tokens[next] == "->" || tokens[next] == "{")
    tokens.append(next - 1, next - 1, " : tensor<i1>");
}

} // namespace

void upgradeTosaSyntax(Editor &tokens, size_t index) {
  StringRef word = tokens[index];
  if (word.starts_with("#tosa.") && word.ends_with("_quant"))
    quantizationInfo(tokens, index);
  else if (word == "tosa.cond_if")
    conditional(tokens, index);
  else if (tokens.isAmongOps(index) && hasChangedForm(word.trim('"')))
    disguise(tokens, index);
}

} // namespace bittrue::upgrade
