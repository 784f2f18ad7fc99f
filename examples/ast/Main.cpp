// Builds B = A + 1, downsizes B to UInt(2), prints the AST, and checks that
// every engine gives (A + 1) % 4.
#include "ir/ast/IrBuilder.h"
#include "ir/ast/Scheme.h"
#include "ir/ast/Writer.h"
#include "sim/Engines.h"

using namespace bittrue;
using ast::Type;

constexpr int cells = 8;

static ast::Module increment() {
  ast::Writer top;
  ast::Handle a = top.placeholder("A", Type::sint(32), {cells});
  ast::Handle b = top.compute("B", Type::sint(32), {cells},
                              [&](auto i) { return a(i[0]) + 1; });
  return top.finish({b});
}

int main() {
  llvm::ExitOnError must("error: ");
  ast::Module source =
      must(ast::Scheme().downsize("B", Type::uint(2)).apply(increment()));
  llvm::outs() << toString(source);

  std::string ir = must(compileToIr(source, ast::Manner::HeteroCL));
  Kernel kernel = must(findKernel(must(Module::parse(ir, "increment"))));
  Tensor input(ElementType::integer(32, true), {cells});
  for (int cell = 0; cell < cells; ++cell)
    input.setWord(cell, cell);

  bool isRight = true;
  for (EngineKind kind : allEngines()) {
    Outcome outcome =
        must(must(makeEngine(kind, kernel, {}))->run(Trial{input})).front();
    isRight &= outcome.finished();
    llvm::outs() << toString(kind) << ":";
    for (int cell = 0; cell < cells && outcome.finished(); ++cell) {
      BigInt number = outcome.outputs[0].integer(cell);
      llvm::outs() << " " << number.str();
      isRight &= number == (cell + 1) % 4;
    }
    llvm::outs() << "\n";
  }
  return isRight ? 0 : 1;
}
