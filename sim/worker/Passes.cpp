#include "sim/worker/Passes.h"

#include "ir/Module.h"
#include "sim/worker/Channel.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

namespace bittrue {
namespace {

/// Keeps the first error that MLIR reports while this lives.
class FirstError {
public:
  explicit FirstError(ModuleOp module)
      : location(locate(module)),
        handler(module.getContext(), [this](Diagnostic &diagnostic) {
          if (diagnostic.getSeverity() != DiagnosticSeverity::Error ||
              !message.empty())
            return;
          message = diagnostic.str();
          location = locate(diagnostic.getLocation());
        }) {}

  std::string message;
  bittrue::Location location;

private:
  ScopedDiagnosticHandler handler;
};

/// Announces each pass of the pipeline, but not those that a pass runs itself.
class Announcer : public PassInstrumentation {
public:
  explicit Announcer(std::string &current) : current(current) {}

  void runBeforePass(Pass *pass, Operation *op) override {
    if (isAdaptor(pass) || depth++ || hasFailed)
      return;
    current = pass->getArgument();
    channel::enterStage(current, locate(op));
  }
  void runAfterPass(Pass *pass, Operation *) override {
    depth -= !isAdaptor(pass);
  }
  void runAfterPassFailed(Pass *pass, Operation *op) override {
    runAfterPass(pass, op);
    // MLIR goes on with the other functions.
    hasFailed |= depth == 0;
  }

private:
  static bool isAdaptor(Pass *pass) { return pass->getArgument().empty(); }

  std::string &current;
  unsigned depth = 0;
  bool hasFailed = false;
};

/// The worker has one context, so once is enough.
void registerEverything(MLIRContext &context) {
  static bool done = false;
  if (std::exchange(done, true))
    return;
  registerAllPasses();
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  context.appendDialectRegistry(registry);
}

llvm::Error parseStep(StringRef step, OpPassManager &passes) {
  std::string complaint;
  llvm::raw_string_ostream out(complaint);
  if (succeeded(parsePassPipeline(step, passes, out)))
    return llvm::Error::success();
  // The parser writes like a compiler, about a file that does not exist.
  StringRef reason = StringRef(complaint).split('\n').first;
  if (reason.contains("error: "))
    reason = reason.split("error: ").second;
  return refuse({}, "cannot read '" + step + "' in the pipeline: " + reason);
}

/// Whether a pass manager takes the step, whatever its passes then do.
bool isSchedulable(StringRef step, MLIRContext *context) {
  OwningOpRef<ModuleOp> empty = ModuleOp::create(UnknownLoc::get(context));
  FirstError ignored(*empty);
  std::string started;
  auto passes = PassManager::on<ModuleOp>(context);
  passes.addInstrumentation(std::make_unique<Announcer>(started));
  return succeeded(parsePassPipeline(step, passes, llvm::nulls())) &&
         (succeeded(passes.run(*empty)) || !started.empty());
}

std::string nestedAsNeeded(const std::string &step, MLIRContext *context) {
  std::string nested = "func.func(" + step + ")";
  return !isSchedulable(step, context) && isSchedulable(nested, context)
             ? nested
             : step;
}

/// Why `pass` failed, having reported `error`.
llvm::Error explainFailure(ModuleOp module, StringRef pass,
                           const FirstError &error) {
  // A pass that declines may leave invalid IR as well. Only if the verifier was
  // the first to complain had the pass claimed success.
  FirstError verifier(module);
  if (failed(verify(module)) && verifier.message == error.message)
    return verifyAfter(module, pass);
  return couldNotRun(
      error.location,
      "the pass '" + pass + "' could not run: " +
          (error.message.empty() ? "it gave no reason" : error.message));
}

/// Sets `started` to the last pass that started.
llvm::Error runAsGiven(ModuleOp module, ArrayRef<std::string> steps,
                       std::string &started) {
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  passes.addInstrumentation(std::make_unique<Announcer>(started));
  for (const std::string &step : steps)
    if (llvm::Error error = parseStep(step, passes))
      return error;
  FirstError error(module);
  if (succeeded(passes.run(module)))
    return llvm::Error::success();
  if (started.empty())
    return refuse({}, "cannot run the pipeline: " + error.message);
  return explainFailure(module, started, error);
}

} // namespace

llvm::Error runPasses(ModuleOp module, ArrayRef<std::string> steps) {
  registerEverything(*module.getContext());
  std::string started;
  llvm::Error error = runAsGiven(module, steps, started);
  if (!error || !started.empty())
    return error;
  llvm::consumeError(std::move(error));
  std::vector<std::string> nested;
  for (const std::string &step : steps)
    nested.push_back(nestedAsNeeded(step, module.getContext()));
  return runAsGiven(module, nested, started);
}

llvm::Error runStage(ModuleOp module, StringRef name,
                     function_ref<LogicalResult()> rewrite) {
  channel::enterStage(name);
  FirstError error(module);
  if (succeeded(rewrite()))
    return llvm::Error::success();
  return explainFailure(module, name, error);
}

llvm::Error verifyAfter(ModuleOp module, StringRef pass) {
  FirstError error(module);
  if (succeeded(verify(module)))
    return llvm::Error::success();
  return breakdown(
      {.kind = Finding::Kind::Crash,
       .rule = "invalid-ir",
       .message =
           ("the pass '" + pass + "' left invalid IR: " + error.message).str(),
       .location = error.location,
       .pass = pass.str()});
}

} // namespace bittrue
