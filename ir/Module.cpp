#include "ir/Module.h"

#include "ir/Bytecode.h"
#include "ir/Model.h"
#include "ir/Unread.h"
#include "ir/dialect/AlloDialect.h"
#include "support/TextFile.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Parser/Parser.h"

#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace bittrue {
namespace {

/// Each dialect is loaded when a file first names it, which keeps start-up
/// short. Whoever builds ops loads their dialects.
std::shared_ptr<MLIRContext> makeContext() {
  DialectRegistry registry;
  registry.insert<affine::AffineDialect, allo::AlloDialect, arith::ArithDialect,
                  bufferization::BufferizationDialect, cf::ControlFlowDialect,
                  DLTIDialect, func::FuncDialect, index::IndexDialect,
                  linalg::LinalgDialect, LLVM::LLVMDialect, math::MathDialect,
                  memref::MemRefDialect, quant::QuantDialect, scf::SCFDialect,
                  tensor::TensorDialect, tosa::TosaDialect, ub::UBDialect,
                  vector::VectorDialect>();
  auto context =
      std::make_shared<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
  // For their attributes. The reader refuses their ops.
  context->allowUnregisteredDialects();
  return context;
}

std::shared_ptr<MLIRContext> threadContext() {
  thread_local std::shared_ptr<MLIRContext> context = makeContext();
  return context;
}

} // namespace

struct Module::State {
  std::string name;
  std::shared_ptr<const std::string> source;
  std::shared_ptr<MLIRContext> context = threadContext();
  OwningOpRef<ModuleOp> op = {};
  std::vector<Unread> unread = {};
  std::shared_ptr<const Module> written = nullptr;
};

Module::Module(std::unique_ptr<State> state) : state(std::move(state)) {}
Module::~Module() = default;

llvm::Expected<std::shared_ptr<Module>> Module::load(StringRef path) {
  llvm::Expected<std::string> bytes = readFile(path);
  return bytes ? read(*bytes, path) : bytes.takeError();
}

llvm::Expected<std::shared_ptr<Module>> Module::read(StringRef bytes,
                                                     StringRef path) {
  if (!isModel(bytes, path))
    return parse(bytes, path);
  llvm::Expected<std::string> text = importModel(bytes, path);
  return text ? parse(*text, path) : text.takeError();
}

llvm::Expected<std::shared_ptr<Module>> Module::parse(StringRef text,
                                                      StringRef name) {
  if (isBytecode(text)) {
    auto printed = textOfBytecode(text, name, threadContext().get());
    return printed ? parse(*printed, name) : printed.takeError();
  }
  llvm::Expected<StringRef> clean = asText(text, name);
  if (!clean)
    return clean.takeError();
  auto state = std::make_unique<State>(
      State{name.str(), std::make_shared<std::string>(*clean)});
  if (llvm::Error error =
          readAroundUnknownOps(*state->source, name, state->context.get(),
                               state->unread)
              .moveInto(state->op))
    return error;
  return std::shared_ptr<Module>(new Module(std::move(state)));
}

llvm::Expected<std::shared_ptr<Module>> Module::deserialize(StringRef bytes) {
  auto [name, bytecode] = bytes.split('\0');
  auto state = std::make_unique<State>(
      State{name.str(), std::make_shared<std::string>()});
  std::string message = "it is empty";
  ScopedDiagnosticHandler handler(
      state->context.get(),
      [&](Diagnostic &diagnostic) { message = diagnostic.str(); });
  // The copy is aligned, as the reader of bytecode requires.
  llvm::SourceMgr input;
  input.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(bytecode), {});
  if (!bytecode.empty())
    state->op = parseSourceFile<ModuleOp>(input, state->context.get());
  if (!state->op)
    return couldNotRun({name.str()},
                       "cannot read the serialized module: " + message);
  return std::shared_ptr<Module>(new Module(std::move(state)));
}

ModuleOp Module::op() const { return *state->op; }
StringRef Module::name() const { return state->name; }
StringRef Module::source() const { return *state->source; }

std::shared_ptr<Module> Module::clone() const {
  return std::shared_ptr<Module>(new Module(
      std::make_unique<State>(State{state->name, state->source, state->context,
                                    op().clone(), state->unread})));
}

std::shared_ptr<Module> Module::standIn(std::shared_ptr<const Module> written) {
  std::shared_ptr<Module> copy = written->clone();
  copy->state->written = std::move(written);
  return copy;
}

const Module &Module::asWritten() const {
  return state->written ? state->written->asWritten() : *this;
}

ArrayRef<Module::Unread> Module::unread() const { return state->unread; }

std::string Module::print() const {
  std::string text;
  llvm::raw_string_ostream out(text);
  op()->print(out);
  return text;
}

std::string Module::serialize() const {
  std::string bytes = state->name + '\0';
  llvm::raw_string_ostream out(bytes);
  // Writing fails only for a version of the format other than the default.
  std::ignore = writeBytecodeToFile(op(), out);
  return bytes;
}

size_t countOps(const Module &module) {
  size_t count = 0;
  module.op().walk([&](mlir::Operation *op) {
    bool yields = llvm::is_contained({"scf.yield", "affine.yield"},
                                     op->getName().getStringRef());
    count += !mlir::isa<mlir::ModuleOp>(op) &&
             !(yields && op->getNumOperands() == 0);
  });
  return count;
}

} // namespace bittrue
