// Type inference, which also checks that a program is well formed.
#pragma once

#include "ir/ast/Ast.h"

namespace bittrue::ast {

/// The module with the type of every expression and result filled in, by its
/// own rules. Types that were inferred before are ignored, and no two places
/// share a node afterwards. A program that makes no sense is a Refusal.
llvm::Expected<Module> inferTypes(Module module);

} // namespace bittrue::ast
