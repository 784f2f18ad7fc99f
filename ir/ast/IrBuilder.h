// From a source program to the text of MLIR, one op per line.
#pragma once

#include "ir/ast/Ast.h"

namespace bittrue::ast {

/// The frontends' manners have their dialect's name, their hint letters, and
/// their marks on buffers. Unlike the frontends they also mark every unsigned
/// value, so that the opcodes and the typed reading agree.
enum class Manner {
  HeteroCL,
  Allo,
  /// Upstream ops without marks or hints. Variables are SSA values.
  Plain
};

/// `heterocl`, `allo`, `plain`.
llvm::StringRef toString(Manner manner);

/// The letter that hint strings have for the type.
char hintLetter(const Type &type, Manner manner);

/// Builds a module that has been through `runPasses`. Unsupported: fixed point
/// and bit reversal in plain MLIR, Int(1) in the frontends' manners, where an
/// `i1` is unsigned, and a fixed-point constant that no double equals.
llvm::Expected<std::string> buildIr(Module module, Manner manner);

/// Runs the passes, then builds.
llvm::Expected<std::string> compileToIr(Module module, Manner manner);

} // namespace bittrue::ast
