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
  }
  llvm_unreachable("every kind has a name");
}

} // namespace bittrue
