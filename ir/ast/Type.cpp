#include "ir/ast/Type.h"

namespace bittrue::ast {

Integer Type::lowest() const {
  return isSigned() ? -(Integer(1) << (width - 1)) : Integer(0);
}

Integer Type::highest() const {
  return (Integer(1) << (width - isSigned())) - 1;
}

bool Type::holds(const Type &other) const {
  if (isFloat() || other.isFloat())
    return kind == other.kind && width >= other.width;
  auto magnitudeBits = [](const Type &type) {
    return static_cast<int>(type.width) - type.fraction - type.isSigned();
  };
  return (isSigned() || !other.isSigned()) && fraction >= other.fraction &&
         magnitudeBits(*this) >= magnitudeBits(other);
}

ElementType toElementType(const Type &type) {
  if (type.isFloat())
    return ElementType::floating(type.width);
  if (type.isFixed())
    return ElementType::fixed(type.width, type.fraction, type.isSigned());
  return ElementType::integer(type.width, type.isSigned());
}

std::string toString(const Type &type) {
  if (type.isIndex())
    return "Index";
  if (type.isFloat())
    return "Float(" + std::to_string(type.width) + ")";
  return toString(toElementType(type));
}

} // namespace bittrue::ast
