// What the ops around a value show of how it is meant. This header includes
// none of MLIR's.
#pragma once

#include "interp/observe/Meter.h"

namespace bittrue {

/// Whether an op takes the argument's top bit for a sign.
bool isReadSigned(const Kernel &kernel, const Metered &argument);

enum class Clipping {
  /// Later layers would get other numbers from a wider type.
  Loss,
  /// Only clamps read the layer, and they would clip as much.
  Clamped,
  /// A ReLU that is fused into a rescale: the type ends at the zero point, and
  /// nothing was clipped at the other end.
  Relu
};
/// Of a layer that has saturated.
Clipping clippingOf(const Metered &layer);

} // namespace bittrue
