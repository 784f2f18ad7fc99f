#include "check/profile/ProvedBounds.h"

#include "check/proof/Attempt.h"
#include "check/retype/Content.h"
#include "ir/Types.h"

using namespace mlir;

namespace bittrue {

using Bounds = std::map<const void *, prove::Extents>;

/// A value may keep its bound because one wrap undoes another. It does not wrap
/// if its op's exact result is never a whole turn from that bound.
static bool mayWrap(Value value, bool isSigned, const Bounds &bounds) {
  auto contentOf = [&](Value some) {
    ElementType type = *elementTypeOf(some.getType());
    if (type.kind == ElementType::Kind::Integer)
      type.isSigned = isSigned;
    auto known = bounds.find(some.getAsOpaquePointer());
    if (known == bounds.end() || !known->second[type.isSigned])
      return Content::of(type);
    auto [low, high] = *known->second[type.isSigned];
    return Content{low, high, type.fraction};
  };
  std::optional<Content> exact = exactContent(value, contentOf);
  if (!exact)
    return false;
  Content turned = contentOf(value);
  BigInt turn = BigInt(1) << elementTypeOf(value.getType())->width;
  turned = {turned.high - turn + 1, turned.low + turn - 1, turned.fraction};
  Content both = turned.joined(*exact),
          alone = turned.joined({0, 0, both.fraction});
  return both.low < alone.low || both.high > alone.high;
}

Bounds provedBounds(const Kernel &kernel, const CheckInputs &inputs) {
  Trial zeros;
  for (const Port &port : kernel.declared.arguments) {
    if (llvm::is_contained(port.shape, dynamicSize))
      return {};
    zeros.emplace_back(port.type, port.shape);
  }
  auto arguments = llvm::expectedToOptional(argumentsOf(kernel, inputs, zeros));
  if (!arguments)
    return {};
  Bounds all = prove::boundValues(kernel, *arguments, stepsOfCheck), kept = all;
  for (auto &[id, extents] : kept)
    for (auto [isSigned, extent] : llvm::enumerate(extents))
      if (extent && mayWrap(Value::getFromOpaquePointer(id), isSigned, all))
        extent.reset();
  return kept;
}

} // namespace bittrue
