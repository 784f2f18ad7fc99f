// Shorthands for the tests of source programs.
#pragma once

#include "ir/ast/Evaluator.h"
#include "ir/ast/Writer.h"

#include <gmock/gmock.h>

namespace bittrue::ast {

/// The message of the error, or nothing.
template <class T>
std::string problemOf(llvm::Expected<T> result) {
  return llvm::toString(result.takeError());
}

template <class T>
T valueOf(llvm::Expected<T> result) {
  if (!result)
    throw std::runtime_error(llvm::toString(result.takeError()));
  return std::move(*result);
}

inline Evaluation evaluate(const Module &module,
                           std::vector<Cells> arguments = {}) {
  return valueOf(valueOf(Evaluator::create(module)).run(std::move(arguments)));
}

/// A function that returns the expression, converted to `type`.
inline Module returning(const Expr &expr, Type type = Type::sint(400)) {
  Writer writer;
  return writer.finish({writer.let("result", type, expr)});
}

} // namespace bittrue::ast
