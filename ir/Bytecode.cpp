#include "ir/Bytecode.h"

#include "ir/Reader.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/AsmState.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

namespace bittrue {

llvm::Expected<std::string> textOfBytecode(StringRef bytes, StringRef name,
                                           MLIRContext *context) {
  std::string text, problem;
  ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
    if (problem.empty())
      problem = diagnostic.str();
  });
  // The copy is aligned, as the reader requires.
  auto copy = llvm::MemoryBuffer::getMemBufferCopy(bytes, name);
  bool isRead = false;
  bool crashed = crashes([&] {
    Block parsed;
    isRead = succeeded(readBytecodeFile(*copy, &parsed, ParserConfig(context)));
    llvm::raw_string_ostream out(text);
    for (Operation &op : llvm::make_early_inc_range(parsed)) {
      // Only an op without a parent is printed with its resources.
      op.remove();
      OwningOpRef<Operation *> owned(&op);
      if (isRead)
        op.print(out, OpPrintingFlags().enableDebugInfo());
    }
  });
  if (crashed || !isRead)
    return refuse({name.str()}, "MLIR 22 cannot read this bytecode" +
                                    (problem.empty() ? "" : ": " + problem));
  return text;
}

} // namespace bittrue
