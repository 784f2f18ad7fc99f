// A quantisation scheme: new types for named tensors, apart from the algorithm.
#pragma once

#include "ir/ast/Ast.h"

namespace bittrue::ast {

class Scheme {
public:
  /// Gives every tensor of that name an Int or UInt type.
  Scheme &downsize(std::string tensor, Type type);
  /// Gives every tensor of that name a Fixed or UFixed type.
  Scheme &quantize(std::string tensor, Type type);

  /// Refuses a type of the wrong kind, and a name that no tensor has. A view
  /// follows its base and cannot be named.
  llvm::Expected<Module> apply(Module module) const;

private:
  struct Entry {
    std::string tensor;
    Type type;
    bool wantsFixed;
  };
  std::vector<Entry> entries;
};

} // namespace bittrue::ast
