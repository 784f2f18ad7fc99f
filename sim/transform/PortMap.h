// Which port of a transformed function stands for which port of the original.
#pragma once

#include "data/Tensor.h"

namespace bittrue {

/// One port before and after, and the way of values between the two.
struct PortPair {
  Port before, after;
  /// The position in `after` of each element of `before`; empty if the same.
  std::vector<int64_t> places = {};
  /// Whether the same row of bits is cut into other elements, the lowest first:
  /// each was split along new last axes, or several were packed into one.
  bool isRecut = false;

  /// The same numbers in the type and shape of `after`.
  Tensor forward(const Tensor &value) const;
  /// The low bits of each element, in the type and shape of `before`.
  Tensor backward(const Tensor &value) const;
};

struct PortMap {
  /// One for each argument of the original.
  std::vector<PortPair> arguments;
  /// The trailing arguments that take what used to be results.
  std::vector<Port> added;

  struct Output {
    PortPair ports;
    /// In the outputs of the transformed function.
    size_t position;
  };
  /// One for each output of the original.
  std::vector<Output> outputs;
};

/// Of each result, whether it is among the `count` that became arguments: none,
/// all, or those that are not scalars. Nothing if `count` is none of these.
std::optional<std::vector<bool>> movedResults(llvm::ArrayRef<Port> results,
                                              size_t count);

/// What cannot be matched is a Refusal that names the port.
llvm::Expected<PortMap> mapPorts(const Kernel &before, const Kernel &after);

} // namespace bittrue
