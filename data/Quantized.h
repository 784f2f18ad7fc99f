// Values for reports, with the real numbers that quantised ones stand for.
#pragma once

#include "data/Tensor.h"

namespace bittrue {

/// The tensor of `port`, under the port's name.
NamedValue showTensor(const Port &port, const Tensor &tensor);

/// What one cell stands for; none unless `port` is quantised.
std::optional<llvm::json::Value> realAt(const Port &port, const Tensor &tensor,
                                        size_t cell);

} // namespace bittrue
