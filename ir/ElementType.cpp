#include "ir/ElementType.h"

#include "llvm/Support/FormatVariadic.h"

namespace bittrue {

std::string toString(const ElementType &type) {
  const char *sign = type.isSigned ? "" : "U";
  switch (type.kind) {
  case ElementType::Kind::Integer:
    return llvm::formatv("{0}Int({1})", sign, type.width);
  case ElementType::Kind::Fixed:
    return llvm::formatv("{0}Fixed({1}, {2})", sign, type.width, type.fraction);
  case ElementType::Kind::Float:
    return llvm::formatv("f{0}", type.width);
  case ElementType::Kind::BFloat:
    return "bf16";
  default:
    constexpr const char *names[] = {"f8E5M2",       "f8E4M3",     "f8E3M4",
                                     "f8E4M3FN",     "f8E5M2FNUZ", "f8E4M3FNUZ",
                                     "f8E4M3B11FNUZ"};
    return names[static_cast<int>(type.kind) -
                 static_cast<int>(ElementType::Kind::F8E5M2)];
  }
}

} // namespace bittrue
