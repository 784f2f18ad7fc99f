#include "sim/csim/emit/Text.h"

#include "data/Float.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <cmath>

namespace bittrue::emit {
namespace {

/// Keywords, the names that emitted code relies on, and libc's usual macros.
constexpr llvm::StringLiteral reservedWords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
    "char char8_t char16_t char32_t class compl concept const consteval "
    "constexpr constinit const_cast continue co_await co_return co_yield "
    "decltype default defined delete do double dynamic_cast else enum explicit "
    "export extern false float for friend goto if import inline int long "
    "module mutable namespace new noexcept not not_eq nullptr operator or "
    "or_eq private protected public register reinterpret_cast requires return "
    "short signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof "
    "union unsigned using virtual void volatile wchar_t while xor xor_eq "
    "ap_fixed ap_int ap_ufixed ap_uint csim int64_t uint64_t "
    "alloca assert errno linux offsetof stderr stdin stdout unix "
    "BUFSIZ EOF INFINITY NAN NULL";

std::string identifierFor(llvm::StringRef wish) {
  static const llvm::StringSet<> reserved(llvm::from_range,
                                          llvm::split(reservedWords, ' '));
  constexpr size_t longest = 64;
  // Leading and doubled underscores belong to the compiler.
  std::string name;
  for (char letter : wish.take_front(longest)) {
    if (llvm::isAlnum(letter))
      name += letter;
    else if (!name.empty() && name.back() != '_')
      name += '_';
  }
  if (name.empty() || llvm::isDigit(name.front()) || name.starts_with("csim_"))
    name.insert(0, "v");
  return reserved.contains(name) ? name + "_" : name;
}

std::string floatLiteral(const ElementType &type, uint64_t bits) {
  double value = floatValue(bits, type);
  if (!std::isfinite(value))
    return spell("csim::floatFromBits<$0>(0x$1)", typeName(type),
                 llvm::utohexstr(bits));
  // That many digits tell any two floats, or doubles, apart.
  std::string text;
  llvm::raw_string_ostream(text)
      << llvm::format("%.*g", type.width == 64 ? 17 : 9, value);
  if (text.find_first_of(".e") == std::string::npos)
    text += ".0";
  return type.width == 64 ? text : text + "f";
}

} // namespace

std::string spellWith(llvm::StringRef pattern,
                      llvm::ArrayRef<std::string> parts) {
  std::string text;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '$')
      text += parts[pattern[++at] - '0'];
    else
      text += pattern[at];
  }
  return text;
}

std::string commas(llvm::ArrayRef<std::string> parts) {
  return llvm::join(parts, ", ");
}

std::string typeName(const ElementType &type) {
  const char *sign = type.isSigned ? "" : "u";
  switch (type.kind) {
  case ElementType::Kind::Integer:
    return spell("ap_$0int<$1>", sign, type.width);
  case ElementType::Kind::Fixed:
    return spell("ap_$0fixed<$1, $2>", sign, type.width,
                 static_cast<int>(type.width) - type.fraction);
  case ElementType::Kind::Float:
    return type.width == 16 ? "csim::float16"
                            : (type.width == 32 ? "float" : "double");
  case ElementType::Kind::BFloat:
    return "csim::bfloat16";
  default:
    llvm_unreachable("C-sim declines the small floats");
  }
}

std::string literal(int64_t value) {
  return value == INT64_MIN ? "INT64_MIN" : std::to_string(value);
}

Texts words(const llvm::APInt &bits) {
  Texts texts;
  for (uint64_t word : llvm::ArrayRef(bits.getRawData(), bits.getNumWords()))
    texts.push_back("0x" + llvm::utohexstr(word));
  return texts;
}

std::string literal(const ElementType &type, const llvm::APInt &bits) {
  if (type.isFloat())
    return floatLiteral(type, bits.getZExtValue());
  if (type.kind == ElementType::Kind::Fixed)
    return fromBits(type,
                    literal(ElementType::integer(type.width, false), bits));
  if (type.isSigned && bits.isSignedIntN(64))
    return literal(bits.getSExtValue());
  if (bits.isIntN(64))
    return llvm::utostr(bits.getZExtValue()) + (bits.isIntN(63) ? "" : "u");
  return spell("csim::wide<$0>({$1})", type.width, commas(words(bits)));
}

std::string toBits(const ElementType &type, llvm::StringRef value) {
  const char *pattern = "ap_uint<$0>($1)";
  if (type.isFloat())
    pattern = "ap_uint<$0>(csim::bitsOf($1))";
  else if (type.kind == ElementType::Kind::Fixed)
    pattern = "ap_uint<$0>($1.range())";
  return spell(pattern, type.width, value);
}

std::string fromBits(const ElementType &type, llvm::StringRef bits) {
  if (type.isFloat())
    return spell("csim::floatFromBits<$0>(ap_uint<$1>($2).to_uint64())",
                 typeName(type), type.width, bits);
  if (type.kind == ElementType::Kind::Fixed)
    return spell("csim::fixedFromBits<$0>($1)", typeName(type), bits);
  return spell("$0($1)", typeName(type), bits);
}

bool Names::isTaken(llvm::StringRef name) const {
  return taken.contains(name) || (outer && outer->isTaken(name));
}

std::string Names::claim(llvm::StringRef wish) {
  std::string stem = identifierFor(wish), name = stem;
  // One letter and a number read well without an underscore: v1, i2.
  const char *joint = stem.size() == 1 || stem.back() == '_' ? "" : "_";
  while (isTaken(name))
    name = stem + joint + std::to_string(++taken[stem]);
  taken[name];
  return name;
}

} // namespace bittrue::emit
