#include "fuzz/dialects/Literals.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue::dialects {

std::string drawFloat(generator::Dice &dice, llvm::StringRef type) {
  if (dice.chance(85))
    return dice.oneOf(
        {"0.0", "-0.0", "1.0", "-1.0", "0.5", "-2.5", "2.0", "3.0", "1024.0"});
  unsigned width = type == "f64" ? 64 : type == "f32" ? 32 : 16;
  unsigned exponent = type == "f64" ? 11 : type == "f16" ? 5 : 8;
  uint64_t infinity = llvm::maskTrailingOnes<uint64_t>(exponent)
                      << (width - 1 - exponent);
  uint64_t nan = infinity | infinity >> 1, sign = uint64_t{1} << (width - 1);
  return "0x" + llvm::utohexstr(dice.oneOf({infinity, infinity | sign, nan}));
}

std::string drawInteger(generator::Dice &dice, unsigned width) {
  if (width == 1)
    return dice.oneOf({"0", "1"});
  int64_t low = llvm::minIntN(width), high = llvm::maxIntN(width);
  switch (dice.weighted({2, 5, 1, 1})) {
  case 0:
    return std::to_string(dice.oneOf({low, high, low + 1}));
  case 1:
    return std::to_string(std::clamp(dice.between(-2, 3), low, high));
  case 2:
    return std::to_string((int64_t{1} << dice.below(width - 1)) -
                          dice.between(0, 1));
  default:
    return std::to_string(llvm::SignExtend64(dice.word(), width));
  }
}

} // namespace bittrue::dialects
