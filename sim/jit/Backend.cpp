#include "sim/jit/Backend.h"

#include "sim/jit/Host.h"
#include "support/Error.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace bittrue {
namespace {

Expected<std::unique_ptr<TargetMachine>> makeMachine(unsigned level) {
  auto builder = orc::JITTargetMachineBuilder::detectHost();
  if (!builder)
    return builder.takeError();
  // Their conversion to bf16 flushes subnormal numbers to zero.
  if (builder->getTargetTriple().isX86())
    builder->addFeatures({"-avx512bf16", "-avxneconvert"});
  builder->getOptions().AllowFPOpFusion = FPOpFusion::Strict;
  builder->getOptions().TrapUnreachable = true;
  return builder->setCodeGenOptLevel(*CodeGenOpt::getLevel(level))
      .setRelocationModel(Reloc::PIC_)
      .setCodeModel(CodeModel::Small)
      .createTargetMachine();
}

/// The optimiser may assume the meaning of these functions, and call them.
TargetLibraryInfoImpl knownLibrary(const Triple &triple) {
  TargetLibraryInfoImpl library(triple);
  library.disableAllFunctions();
  for (LibFunc function :
       {LibFunc_malloc, LibFunc_calloc, LibFunc_aligned_alloc, LibFunc_free,
        LibFunc_memcpy, LibFunc_memmove, LibFunc_memset})
    library.setAvailable(function);
  return library;
}

/// Takes the fields of memref descriptors from where they were put in. The
/// quick instruction selector of -O0 gives up on a block that builds a struct.
void dissolveDescriptors(Function &function) {
  SmallVector<WeakTrackingVH> unused;
  for (Instruction &instruction : instructions(function)) {
    if (auto *extract = dyn_cast<ExtractValueInst>(&instruction))
      if (Value *field = FindInsertedValue(extract->getAggregateOperand(),
                                           extract->getIndices()))
        extract->replaceAllUsesWith(field);
    if (isa<InsertValueInst, ExtractValueInst>(instruction))
      unused.push_back(&instruction);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
}

/// The passes that make an object file. Putting them together costs a good part
/// of running them on a small kernel, so they serve one kernel after another.
class CodeGenerator {
public:
  explicit CodeGenerator(std::unique_ptr<TargetMachine> given)
      : machine(std::move(given)) {
    MCContext *unused = nullptr;
    [[maybe_unused]] bool failed =
        machine->addPassesToEmitMC(passes, unused, out);
    assert(!failed && "the native target writes object files");
  }

  std::unique_ptr<MemoryBuffer> compile(llvm::Module &code) {
    passes.run(code);
    return std::make_unique<SmallVectorMemoryBuffer>(
        std::exchange(object, {}), /*RequiresNullTerminator=*/false);
  }

  const std::unique_ptr<TargetMachine> machine;

private:
  SmallVector<char, 0> object;
  raw_svector_ostream out{object};
  legacy::PassManager passes;
};

} // namespace

struct Backend::State {
  explicit State(std::unique_ptr<orc::ExecutorProcessControl> process)
      : session(std::move(process)) {}
  ~State() { consumeError(session.endSession()); }

  /// Once `create` has made one, the others cannot fail.
  CodeGenerator &generator(unsigned level) {
    if (!generators[level])
      generators[level].emplace(cantFail(makeMachine(level)));
    return *generators[level];
  }

  orc::ExecutionSession session;
  orc::ObjectLinkingLayer linker{session};
  orc::JITDylib &library = session.createBareJITDylib("kernel");
  orc::ResourceTrackerSP loaded = library.createResourceTracker();
  std::string linkError;
  LLVMContext context;
  std::optional<CodeGenerator> generators[4];
  std::string dataLayout;
};

Backend::Backend(std::unique_ptr<State> state) : state(std::move(state)) {}
Backend::~Backend() = default;

Expected<std::unique_ptr<Backend>> Backend::create() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  auto process = orc::SelfExecutorProcessControl::Create();
  if (!process)
    return process.takeError();
  auto state = std::make_unique<State>(std::move(*process));
  auto machine = makeMachine(0);
  if (!machine)
    return machine.takeError();
  state->dataLayout = (*machine)->createDataLayout().getStringRepresentation();
  state->context.setDiscardValueNames(true);
  state->session.setErrorReporter([&text = state->linkError](Error error) {
    text = toString(std::move(error));
  });

  orc::SymbolMap symbols;
  for (const auto &[name, address] : host::symbols())
    symbols[state->session.intern(name)] = {orc::ExecutorAddr::fromPtr(address),
                                            JITSymbolFlags::Exported};
  if (Error error = state->library.define(orc::absoluteSymbols(symbols)))
    return error;
  return std::unique_ptr<Backend>(new Backend(std::move(state)));
}

LLVMContext &Backend::context() { return state->context; }
const std::string &Backend::dataLayout() const { return state->dataLayout; }

void Backend::optimise(llvm::Module &code, unsigned level) {
  TargetMachine &machine = *state->generator(level).machine;
  code.setTargetTriple(machine.getTargetTriple());
  if (level == 0) {
    for_each(code, dissolveDescriptors);
    return;
  }
  PipelineTuningOptions tuning;
  tuning.SLPVectorization = level > 1;
  PassBuilder builder(&machine, tuning);
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;
  functions.registerPass([&] {
    return TargetLibraryAnalysis(knownLibrary(machine.getTargetTriple()));
  });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);
  const OptimizationLevel levels[] = {
      OptimizationLevel::O1, OptimizationLevel::O2, OptimizationLevel::O3};
  builder.buildPerModuleDefaultPipeline(levels[level - 1]).run(code, modules);
}

void *Backend::find(StringRef name) {
  auto symbol =
      expectedToOptional(state->session.lookup({&state->library}, name));
  return symbol ? symbol->getAddress().toPtr<void *>() : nullptr;
}

Expected<void *> Backend::load(llvm::Module &code, unsigned level,
                               StringRef name) {
  auto object = state->generator(level).compile(code);
  if (Error error = state->loaded->remove())
    return error;
  state->loaded = state->library.createResourceTracker();
  if (Error error = state->linker.add(state->loaded, std::move(object)))
    return error;
  if (void *address = find(name))
    return address;
  return couldNotRun({}, "the JIT cannot link the kernel: " +
                             StringRef(state->linkError).trim());
}

} // namespace bittrue
