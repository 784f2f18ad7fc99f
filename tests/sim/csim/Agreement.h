// Runs kernels on C-sim and on the interpreter, which share no arithmetic.
#pragma once

#include "check/inputs/Inputs.h"
#include "data/Float.h"
#include "interp/Interpreter.h"
#include "sim/csim/Csim.h"
#include "tests/sim/jit/Running.h"

#include <cmath>

namespace bittrue::running {

/// The first cell that differs, if any. All NaNs are the same.
inline std::string difference(const Tensor &wanted, const Tensor &got) {
  if (wanted.shape() != got.shape() || wanted.type() != got.type())
    return "the shape or the type";
  auto isNan = [](const Tensor &tensor, size_t cell) {
    return tensor.type().isFloat() &&
           std::isnan(floatValue(tensor.word(cell), tensor.type()));
  };
  for (size_t cell = 0; cell < wanted.size(); ++cell)
    if (wanted.isWritten(cell) && wanted.bits(cell) != got.bits(cell) &&
        !(isNan(wanted, cell) && isNan(got, cell)))
      return "cell " + std::to_string(cell) + " is " + got.bits(cell).str() +
             ", not " + wanted.bits(cell).str();
  return "";
}

inline void expectAgreement(const Kernel &kernel, Engine &csim) {
  std::vector<Trial> trials =
      must(generateInputs(kernel.declared, {.seed = 1, .trials = 300}))
          ->next(300);
  std::vector<Outcome> all = must(Interpreter::compile(kernel)).run(trials);
  std::vector<Trial> defined;
  std::vector<Outcome> wanted;
  for (auto [trial, outcome] : llvm::zip(trials, all))
    if (outcome.finished()) {
      defined.push_back(trial);
      wanted.push_back(outcome);
    }
  ASSERT_FALSE(defined.empty()) << all.at(0).finding->message;
  std::vector<Outcome> outcomes = must(csim.run(defined));
  for (auto [trial, exact, got] : llvm::zip_equal(defined, wanted, outcomes)) {
    ASSERT_TRUE(got.finished()) << got.finding->message;
    std::string inputs;
    for (const Tensor &input : trial)
      inputs += input.size() ? " " + input.bits(0).str() : " none";
    for (auto [index, a, b] : llvm::enumerate(exact.outputs, got.outputs))
      ASSERT_EQ(difference(a, b), "") << "output " << index << " on" << inputs;
  }
}

/// Each text is a module with one function that nothing calls. Setting
/// BITTRUE_HLS_INCLUDE runs them on the headers in that folder.
inline void expectAgreement(const std::vector<std::string> &texts,
                            CsimOptions options = {}) {
  if (const char *folder = std::getenv("BITTRUE_HLS_INCLUDE"))
    options.hlsInclude = folder;
  std::vector<Kernel> kernels;
  kernels.reserve(texts.size());
  for (const std::string &text : texts)
    kernels.push_back(kernelOf(text));
  auto engines = makeCsims(kernels, options);
  for (auto [text, kernel, engine] : llvm::zip(texts, kernels, engines)) {
    SCOPED_TRACE(text);
    EXPECT_NO_THROW(expectAgreement(kernel, *engine));
  }
}

} // namespace bittrue::running
