// Kernels from text, tensors from numbers, and back.
#pragma once

#include "sim/jit/Jit.h"

#include <gmock/gmock.h>

namespace bittrue::running {

using Numbers = std::vector<BigInt>;
using testing::ElementsAre;
using testing::HasSubstr;

/// The value; an error fails the test and ends it.
template <typename T>
T must(llvm::Expected<T> result) {
  if (!result)
    throw std::runtime_error(llvm::toString(result.takeError()));
  return std::move(*result);
}

inline Kernel kernelOf(llvm::StringRef text, llvm::StringRef top = "") {
  return must(findKernel(must(Module::parse(text, "k.mlir")), top));
}

/// The bits of each argument. A dynamic size is the number of elements.
inline Trial trialOf(const Kernel &kernel, const std::vector<Numbers> &values) {
  Trial trial;
  for (auto [port, numbers] : llvm::zip(kernel.declared.arguments, values)) {
    Shape shape = port.shape;
    llvm::replace(shape, dynamicSize, int64_t(numbers.size()));
    Tensor &tensor = trial.emplace_back(port.type, shape);
    for (auto [index, number] : llvm::enumerate(numbers))
      tensor.setBits(index, number);
  }
  return trial;
}

inline std::vector<Numbers> numbersOf(const Outcome &outcome) {
  EXPECT_TRUE(outcome.finished())
      << (outcome.finding ? outcome.finding->message : "");
  std::vector<Numbers> outputs;
  for (const Tensor &tensor : outcome.outputs) {
    Numbers &numbers = outputs.emplace_back();
    for (size_t index = 0; index < tensor.size(); ++index)
      numbers.push_back(tensor.type().isFloat() ? tensor.bits(index)
                                                : tensor.integer(index));
  }
  return outputs;
}

inline std::vector<Numbers> runOnce(Engine &engine, const Kernel &kernel,
                                    const std::vector<Numbers> &values) {
  return numbersOf(must(engine.run({trialOf(kernel, values)})).at(0));
}

/// The message of an error that must be exactly an `E`.
template <typename E, typename T>
std::string errorOf(llvm::Expected<T> result) {
  std::string text = "no error";
  llvm::handleAllErrors(
      result.takeError(), [&](const llvm::ErrorInfoBase &error) {
        text = error.message();
        EXPECT_EQ(error.dynamicClassID(), E::classID()) << text;
      });
  return text;
}

template <typename T>
Finding breakdownOf(llvm::Expected<T> result) {
  std::optional<Finding> finding;
  if (llvm::Error other =
          llvm::handleErrors(result.takeError(), [&](const Breakdown &error) {
            finding = error.finding;
          }))
    ADD_FAILURE() << llvm::toString(std::move(other));
  return finding.value();
}

/// MLIR 22's `tosa-to-linalg` dies on this.
constexpr llvm::StringLiteral fatalToTosaLowering = R"(
func.func @f(%a: tensor<i32>, %shift: tensor<1xi8>) -> tensor<i32> {
  %r = tosa.mul %a, %a, %shift
      : (tensor<i32>, tensor<i32>, tensor<1xi8>) -> tensor<i32>
  return %r : tensor<i32>
})";

} // namespace bittrue::running
