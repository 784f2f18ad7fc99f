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
    constexpr const char *names[] = {
        "tf32",      "f8E5M2",     "f8E4M3",     "f8E3M4",
        "f8E4M3FN",  "f8E5M2FNUZ", "f8E4M3FNUZ", "f8E4M3B11FNUZ",
        "f8E8M0FNU", "f6E2M3FN",   "f6E3M2FN",   "f4E2M1FN"};
    return names[static_cast<int>(type.kind) -
                 static_cast<int>(ElementType::Kind::Tf32)];
  }
}

} // namespace bittrue
