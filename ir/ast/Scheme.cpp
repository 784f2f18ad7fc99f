#include "ir/ast/Scheme.h"

#include "ir/ast/Inference.h"
#include "ir/ast/Walk.h"

namespace bittrue::ast {

Scheme &Scheme::downsize(std::string tensor, Type type) {
  entries.push_back({std::move(tensor), type, false});
  return *this;
}

Scheme &Scheme::quantize(std::string tensor, Type type) {
  entries.push_back({std::move(tensor), type, true});
  return *this;
}

/// Whether there was a tensor of that name.
static bool retype(Module &module, llvm::StringRef tensor, Type type) {
  bool found = false;
  forEachOperation(module.functions, [&](Operation &operation) {
    if (operation.kind == Operation::Kind::View ||
        operation.kind == Operation::Kind::Call)
      return;
    for (auto *declarations : {&operation.parameters, &operation.declared})
      for (Declaration &declaration : *declarations)
        if (declaration.isTensor() && declaration.name == tensor) {
          declaration.type = type;
          found = true;
        }
  });
  return found;
}

llvm::Expected<Module> Scheme::apply(Module module) const {
  for (const auto &[tensor, type, wantsFixed] : entries) {
    if (wantsFixed && !type.isFixed())
      return refuse({}, "quantize needs a Fixed or UFixed type, not " +
                            toString(type));
    if (!wantsFixed && !type.isInteger())
      return refuse({}, "downsize needs an Int or UInt type, not " +
                            toString(type));
    if (!retype(module, tensor, type))
      return refuse({},
                    "no tensor named '" + tensor + "' has a type to change");
  }
  return inferTypes(std::move(module));
}

} // namespace bittrue::ast
