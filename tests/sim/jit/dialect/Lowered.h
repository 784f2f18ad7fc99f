// Runs a function through the JIT, for the tests of the dialect's lowering.
#pragma once

#include "sim/jit/Jit.h"

namespace bittrue {

/// One outcome for each row of arguments, which are the bits of scalars.
inline llvm::Expected<std::vector<Outcome>>
runLowered(llvm::StringRef text,
           const std::vector<std::vector<BigInt>> &rows = {{}}) {
  auto module = Module::parse(text, "k.mlir");
  if (!module)
    return module.takeError();
  auto kernel = findKernel(*module, "f");
  if (!kernel)
    return kernel.takeError();
  std::vector<Trial> trials;
  for (const std::vector<BigInt> &row : rows) {
    Trial &trial = trials.emplace_back();
    for (auto [port, bits] : llvm::zip(kernel->declared.arguments, row))
      trial.emplace_back(port.type, port.shape).setBits(0, bits);
  }
  auto jit = makeJit(*kernel, {.optLevel = 1});
  if (!jit)
    return jit.takeError();
  return (*jit)->run(trials);
}

/// Fails the test with the message of an error.
inline std::vector<Outcome>
outcomesOf(llvm::StringRef text,
           const std::vector<std::vector<BigInt>> &rows = {{}}) {
  auto outcomes = runLowered(text, rows);
  if (!outcomes)
    throw std::runtime_error(llvm::toString(outcomes.takeError()));
  return std::move(*outcomes);
}

inline std::vector<BigInt> integersOf(llvm::ArrayRef<Tensor> tensors) {
  std::vector<BigInt> integers;
  for (const Tensor &tensor : tensors)
    for (size_t index = 0; index < tensor.size(); ++index)
      integers.push_back(tensor.integer(index));
  return integers;
}

} // namespace bittrue
