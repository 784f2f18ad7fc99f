#include "fuzz/programs/Program.h"

#include "ir/ast/Walk.h"

namespace bittrue {

static std::vector<Port> portsOf(llvm::ArrayRef<ast::Declaration> declarations,
                                 const char *prefix, ast::Manner manner) {
  std::vector<Port> ports;
  for (const ast::Declaration &declared : declarations) {
    ElementType type = toElementType(declared.type);
    if (manner == ast::Manner::Plain && declared.type.isInteger())
      type.isSigned = type.width > 1;
    ports.push_back(
        {.name = prefix + std::to_string(ports.size()),
         .form = declared.isTensor() ? Port::Form::Memref : Port::Form::Scalar,
         .type = type,
         .shape = declared.shape,
         .label = declared.name});
  }
  return ports;
}

bool hasState(const Program &program) {
  bool isKept = false;
  ast::forEachOperation(
      program.source.functions,
      [&](const ast::Operation &each) { isKept |= each.isKept; });
  return isKept;
}

Signature signatureOf(const Program &program) {
  const ast::Operation &top = program.source.top();
  return {portsOf(top.parameters, "arg", program.manner),
          portsOf(top.results, "ret", program.manner)};
}

} // namespace bittrue
