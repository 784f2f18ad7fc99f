// Runs generated programs on the engines, beside their source.
#pragma once

#include "check/inputs/Inputs.h"
#include "fuzz/faults/Fault.h"
#include "fuzz/programs/Generator.h"
#include "fuzz/programs/SourceEngine.h"
#include "interp/Interpreter.h"
#include "ir/analysis/State.h"
#include "ir/lint/Lint.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bittrue::harness {

template <class T>
T must(llvm::Expected<T> result) {
  if (!result)
    throw std::runtime_error(llvm::toString(result.takeError()));
  return std::move(*result);
}

inline Kernel kernelOf(const std::string &ir, const Program &program) {
  return must(findKernel(must(Module::parse(ir, "generated.mlir")),
                         program.source.top().name));
}

inline std::vector<Trial> trialsFor(const Program &program, size_t count = 32) {
  if (llvm::none_of(program.source.top().parameters,
                    std::mem_fn(&ast::Declaration::isDynamic)))
    return must(generateInputs(signatureOf(program), {}))->next(count);
  Kernel kernel = kernelOf(must(prepare(program)).interp, program);
  return must(generateInputs(kernel, {.maxSteps = 1000}))->next(count);
}

/// The trials of a program with state are consecutive calls, here and below.
inline std::vector<Outcome> meaningOf(const Program &program,
                                      llvm::ArrayRef<Trial> trials) {
  return must(
      must(makeSourceEngine(program))->runCalls(trials, /*goesOn=*/false));
}

inline std::vector<Outcome> interpret(const Kernel &kernel,
                                      llvm::ArrayRef<Trial> trials) {
  Interpreter interpreter =
      must(Interpreter::compile(kernel, {.maxSteps = 1 << 20}));
  return keepsState(kernel) ? interpreter.runCalls(trials)
                            : interpreter.run(trials);
}

/// The cell's integer, but one and the same for every NaN.
inline BigInt numberAt(const Tensor &tensor, size_t cell) {
  if (!tensor.type().isFloat())
    return tensor.integer(cell);
  bool isSingle = tensor.type().width == 32;
  uint64_t infinity = isSingle ? 0x7f800000 : 0x7ff0000000000000;
  uint64_t magnitude = tensor.word(cell) & (isSingle ? INT32_MAX : INT64_MAX);
  return magnitude > infinity ? BigInt(-1) : tensor.bits(cell);
}

/// The first trial on which the numbers differ, or which does not finish.
inline std::optional<size_t> firstDifference(llvm::ArrayRef<Outcome> expected,
                                             llvm::ArrayRef<Outcome> actual) {
  for (auto [trial, right, given] : llvm::enumerate(expected, actual)) {
    if (!right.finished() || !given.finished())
      return trial;
    for (auto [a, b] : llvm::zip_equal(right.outputs, given.outputs))
      for (size_t cell = 0; cell < a.size(); ++cell)
        if (!b.isWritten(cell) || numberAt(a, cell) != numberAt(b, cell))
          return trial;
  }
  return std::nullopt;
}

/// The first error that lint finds, or nothing.
inline std::string lintError(const Kernel &kernel) {
  for (const Suspicion &suspicion : lint(*kernel.module))
    if (suspicion.finding.isError())
      return suspicion.finding.message;
  return "";
}

/// The lines of the builder's text that hold an op.
inline size_t opsIn(llvm::StringRef ir) {
  return llvm::count_if(llvm::split(ir, '\n'), [](llvm::StringRef line) {
    line = line.trim();
    return !line.empty() && line != "module {" && line[0] != '}' &&
           line[0] != '^';
  });
}

} // namespace bittrue::harness
