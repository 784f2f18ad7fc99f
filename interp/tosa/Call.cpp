#include "interp/tosa/Call.h"

namespace bittrue::spec {

Shape rowMajorStrides(Ints shape) {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis > 1; --axis)
    strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
  return strides;
}

Walk Walk::broadcasting(const Operand &operand, Ints shape) {
  Shape strides = rowMajorStrides(operand.shape);
  for (auto [stride, size] : llvm::zip(strides, operand.shape))
    if (size == 1)
      stride = 0;
  return {shape, strides};
}

bool Call::begin(Ints shape, int64_t stepsPerCell) {
  errorIf(shape.size() != output.shape.size(),
          "the result must have rank {0}, not {1}", shape.size(),
          output.rank());
  for (auto [axis, size] : llvm::enumerate(shape)) {
    if (violation)
      break;
    errorIf(output.shape[axis] != dynamicSize && output.shape[axis] != size,
            "axis {0} of the result must have size {1}, not {2}", axis, size,
            output.shape[axis]);
    require(size >= 1, "axis {0} of the result has size {1}, which is below 1",
            axis, size);
  }
  if (violation)
    return false;
  output.shape.assign(shape.begin(), shape.end());
  output.data = allocate(shape, stepsPerCell);
  return output.data != nullptr;
}

bool Call::locateViolation(int64_t cell) {
  Shape position = output.shape;
  for (int64_t &index : llvm::reverse(position))
    index = std::exchange(cell, cell / index) % index;
  violation->position = position;
  return false;
}

} // namespace bittrue::spec
