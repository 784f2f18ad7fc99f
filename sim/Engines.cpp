#include "sim/Engines.h"

namespace bittrue {
namespace {

class InterpEngine final : public Engine {
public:
  explicit InterpEngine(Interpreter interpreter)
      : interpreter(std::move(interpreter)) {}

  llvm::StringRef name() const override { return toString(EngineKind::Interp); }
  llvm::Expected<std::vector<Outcome>>
  run(llvm::ArrayRef<Trial> trials) override {
    return interpreter.run(trials);
  }
  llvm::Expected<std::vector<Outcome>>
  runCalls(llvm::ArrayRef<Trial> calls) override {
    return interpreter.runCalls(calls);
  }

private:
  Interpreter interpreter;
};

} // namespace

llvm::StringRef toString(EngineKind kind) {
  return kind == EngineKind::Interp ? "interp"
         : kind == EngineKind::Jit  ? "jit"
                                    : "csim";
}

llvm::Expected<std::unique_ptr<Engine>>
makeEngine(EngineKind kind, const Kernel &kernel,
           const EngineOptions &options) {
  if (kind == EngineKind::Jit)
    return makeJit(kernel, options.jit);
  if (kind == EngineKind::Csim)
    return makeCsim(kernel, options.csim);
  llvm::Expected<Interpreter> interpreter =
      Interpreter::compile(kernel, options.interp);
  if (!interpreter)
    return interpreter.takeError();
  return std::make_unique<InterpEngine>(std::move(*interpreter));
}

} // namespace bittrue
