#include "data/Quantized.h"

#include "data/Json.h"

namespace bittrue {

/// The scale is the short decimal that the user wrote, so the last digits of a
/// double's product are noise.
static double withoutNoise(double value) {
  char text[32];
  std::snprintf(text, sizeof text, "%.12g", value);
  return std::strtod(text, nullptr);
}

static double realValue(const Quantization &quantization, const Tensor &tensor,
                        size_t cell) {
  size_t channel = 0;
  if (std::optional<unsigned> axis = quantization.axis;
      axis && *axis < tensor.shape().size())
    channel =
        cell /
        llvm::product_of(llvm::ArrayRef(tensor.shape()).drop_front(*axis + 1),
                         size_t{1}) %
        tensor.shape()[*axis];
  if (channel >= quantization.scales.size())
    return NAN;
  return withoutNoise(
      quantization.scales[channel] *
      static_cast<double>(static_cast<int64_t>(tensor.integer(cell)) -
                          quantization.zeroPoints[channel]));
}

static void setReal(Tensor &reals, size_t at, const Port &port,
                    const Tensor &tensor, size_t cell) {
  if (tensor.isWritten(cell))
    reals.setWord(at, std::bit_cast<uint64_t>(
                          realValue(*port.quantization, tensor, cell)));
  else
    reals.markUnwritten(at);
}

NamedValue showTensor(const Port &port, const Tensor &tensor) {
  if (!port.quantization)
    return {port.name, toJson(tensor)};
  Tensor reals(ElementType::floating(64), tensor.shape());
  for (size_t cell = 0; cell < tensor.size(); ++cell)
    setReal(reals, cell, port, tensor, cell);
  return {port.name, toJson(tensor), toJson(reals)};
}

std::optional<llvm::json::Value> realAt(const Port &port, const Tensor &tensor,
                                        size_t cell) {
  if (!port.quantization || cell >= tensor.size())
    return std::nullopt;
  Tensor real(ElementType::floating(64), {});
  setReal(real, 0, port, tensor, cell);
  return toJson(real);
}

} // namespace bittrue
