// Compiles the functions that a kernel reaches, and the entry that feeds it.
#include "interp/compile/Compile.h"

#include "interp/compile/Aggregates.h"
#include "interp/compile/Compiler.h"
#include "interp/compile/Demands.h"
#include "interp/compile/Forecast.h"
#include "interp/compile/Pointer.h"
#include "ir/Functions.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"
#include "ir/tosa/Values.h"
#include "support/Limits.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include <mutex>

using namespace mlir;

namespace bittrue::interp {

Unit::Unit(ModuleOp module, unsigned lanes, Observer *observer)
    : symbols(module), signedness(module), sharing(module, symbols),
      observer(observer) {
  program.lanes = lanes;
  llvm::DenseMap<Operation *, SmallVector<Operation *>> callers;
  SmallVector<Operation *> users;
  for (func::FuncOp function : module.getOps<func::FuncOp>())
    function.walk([&](Operation *op) {
      hasMemoryStreams |= llvm::any_of(op->getOperandTypes(), [](Type type) {
        return streamOfMemref(type).has_value();
      });
      if (auto call = dyn_cast<func::CallOp>(op))
        callers[symbols.lookup(call.getCallee())].push_back(function);
      else if (isa<allo::StreamGetOp, allo::StreamPutOp,
                   allo::GlobalStreamGetOp, allo::GlobalStreamPutOp>(op))
        users.push_back(function);
    });
  while (!users.empty())
    if (Operation *user = users.pop_back_val(); streamUsers.insert(user).second)
      users.append(callers.lookup(user));
}

void Unit::reject(Operation *op, const llvm::Twine &why) {
  if (!rejection)
    rejection = {why.str(), locate(op)};
}

/// The callee has a copy of its own of what an argument that is `byval` points
/// to.
static void copyArguments(Compiler &compiler, FunctionOpInterface function) {
  Builder &builder = compiler.builder;
  for (BlockArgument argument : function.getArguments()) {
    auto type = function.getArgAttrOfType<TypeAttr>(
        argument.getArgNumber(), LLVM::LLVMDialect::getByValAttrName());
    if (!type)
      continue;
    Reg count = builder.index(bytesInMemory(type.getValue()).value_or(0));
    Pointer own =
        allocateBytes(builder, count, /*isOnStack=*/true, "the argument");
    copyBytes(builder, Pointer::of(compiler.parts(argument)), own, count,
              /*mayOverlap=*/false);
    compiler.defineParts(argument, own.parts());
  }
}

static bool putsObjectsOnStack(FunctionOpInterface function) {
  return function.walk([](LLVM::AllocaOp) { return WalkResult::interrupt(); })
             .wasInterrupted() ||
         llvm::any_of(llvm::seq(function.getNumArguments()), [&](unsigned at) {
           return function.getArgAttr(at,
                                      LLVM::LLVMDialect::getByValAttrName());
         });
}

size_t Unit::function(FunctionOpInterface op, Operation *user) {
  auto [entry, isNew] = indices.try_emplace(op, program.functions.size());
  size_t index = entry->second;
  if (!isNew)
    return index;
  program.functions.emplace_back();
  // Callees are compiled from within their callers, on this thread's stack.
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  if (nesting > limits::nesting)
    reject(user, llvm::formatv("the calls are past the limit of {0} nested "
                               "functions",
                               limits::nesting));
  if (op.isExternal())
    reject(user, "@" + op.getName() +
                     " has no body, and bittrue calls no external function");
  if (rejection || !checkSupport(*this, op))
    return index;

  Compiler compiler(*this, op);
  Regs parameters = compiler.declare(op.getArgumentTypes());
  compiler.bind(op.getArguments(), parameters);
  std::optional<Reg> stack;
  if (putsObjectsOnStack(op))
    stack = markStack(compiler.builder);
  copyArguments(compiler, op);
  compiler.compileRegion(op.getFunctionBody(), [&](Operation *exit) {
    compiler.join();
    if (stack)
      unwindStack(compiler.builder, *stack);
    compiler.builder.leave(compiler.flatten(exit->getOperands()));
  });
  Function compiled = compiler.builder.finish(parameters);
  program.functions[index] = std::move(compiled);
  return index;
}

static Array readArgument(Builder &builder, const Port &port, int64_t index) {
  Regs sizes;
  for (auto [axis, size] : llvm::enumerate(port.shape)) {
    sizes.push_back(size == dynamicSize ? builder.fresh(64, false)
                                        : builder.index(size));
    if (size == dynamicSize)
      builder.emit({.run = handlers::inputSize(),
                    .result = sizes.back().offset,
                    .k = {index, static_cast<int64_t>(axis)}});
  }
  Array array{builder.handle(), builder.index(0), sizes,
              denseStrides(builder, sizes), port.type.width};
  builder.emit({.run = handlers::input(),
                .result = array.buffer.offset,
                .width = port.type.width,
                .site = builder.site(),
                .k = {index}});
  return array;
}

/// A copy with the type's offset and strides, if those are fixed and give each
/// element a cell of its own.
static std::optional<Array> layOut(Builder &builder, const Array &array,
                                   MemRefType type) {
  auto [strides, offset] = type.getStridesAndOffset();
  if (!type.hasStaticShape() || vectorElementOf(type) || offset < 0)
    return std::nullopt;
  SmallVector<std::pair<int64_t, int64_t>> axes(
      llvm::map_range(llvm::zip(strides, type.getShape()), [](auto axis) {
        return std::make_from_tuple<std::pair<int64_t, int64_t>>(axis);
      }));
  llvm::sort(axes);
  constexpr int64_t most = limits::elements;
  int64_t extent = 1;
  for (auto [stride, size] : axes) {
    if (stride < (size > 1 ? extent : 0) || std::max(stride, extent) > most)
      return std::nullopt;
    extent += stride * std::max<int64_t>(size - 1, 0);
  }
  Array result = allocate(builder, builder.index(offset + extent), array.width);
  result.offset = builder.index(offset);
  result.sizes = array.sizes;
  result.strides = llvm::map_to_vector<4>(
      strides, [&](int64_t stride) { return builder.index(stride); });
  copy(builder, array, result);
  return result;
}

static void makeGlobalStreams(Compiler &compiler, ModuleOp module) {
  size_t first = 0;
  for (auto global : module.getOps<allo::StreamGlobalOp>()) {
    int64_t count = llvm::product_of(global.getShape(), int64_t{1});
    compiler.unit.indices[global] = std::exchange(first, first + count);
    compiler.builder.emit(
        {.run = handlers::makeStreams(),
         .result = compiler.builder.fresh(64, false).offset,
         .site = compiler.builder.site("", "the stream '" +
                                               global.getSymName() + "'"),
         .k = {cast<allo::StreamType>(global.getElementType()).getDepth(),
               count}});
  }
  compiler.unit.program.globalStreams = first;
}

/// The function that reads the trials, calls the kernel and writes outcomes.
static Function compileEntry(Unit &unit, const Kernel &kernel) {
  func::FuncOp top = topFunction(kernel);
  Compiler compiler(unit, top);
  Builder &builder = compiler.builder;
  makeGlobalStreams(compiler, kernel.module->op());
  unit.outermost = top;
  size_t callee = unit.function(top, top);
  if (unit.rejection)
    return {};

  Regs arguments;
  std::vector<Array> memrefs;
  for (auto [index, port, type] :
       llvm::enumerate(kernel.declared.arguments, top.getArgumentTypes())) {
    Array array = readArgument(builder, port, index);
    if (auto memref = dyn_cast<MemRefType>(type);
        memref && !admitsRowMajor(memref)) {
      std::optional<Array> laidOut = layOut(builder, array, memref);
      if (!laidOut)
        unit.reject(top, llvm::formatv("{0} is not laid out row by row: {1}",
                                       port.name, type));
      array = laidOut.value_or(array);
    }
    if (port.form == Port::Form::Scalar)
      arguments.push_back(load(builder, array, {}));
    else
      compiler.flatten(array, type, arguments);
    if (port.form == Port::Form::Memref)
      memrefs.push_back(array);
  }
  Regs results = compiler.declare(top.getResultTypes());
  builder.call(callee, arguments, results);

  std::vector<Array> outputs;
  ArrayRef<Reg> rest = results;
  for (Type type : top.getResultTypes())
    outputs.push_back(isa<ShapedType>(type)
                          ? compiler.unflatten(type, rest)
                          : box(builder, rest.consume_front()));
  llvm::append_range(outputs, memrefs);
  for (auto [array, port] : llvm::zip(outputs, kernel.declared.outputs())) {
    uint32_t site = builder.site("", "the output " + port.name);
    unit.program.sites[site].location = port.location;
    builder.emitExport({.run = handlers::output(),
                        .site = site,
                        .k = {addLayout(builder, array, port.type)}});
  }
  builder.leave({});
  return builder.finish({});
}

static void compileProgram(Unit &unit, const Kernel &kernel,
                           const Demands &demands) {
  unit.program.leastSteps = demands.steps;
  unit.program.leastBytes = demands.bytes;
  unit.program.functions.emplace_back();
  Function entry = compileEntry(unit, kernel);
  unit.program.functions.front() = std::move(entry);
}

/// Adds what the builder cannot count, since it knows only constant bounds.
static void addForecast(Programs &programs, const Kernel &kernel) {
  uint64_t &estimate = programs.single.functions.front().estimatedSteps;
  estimate = std::max(estimate, forecastSteps(kernel));
  if (!hasDynamicSizes(kernel))
    return;
  programs.single.stepsForSizes = [kernel](ArrayRef<Tensor> trial) {
    // Even reading an op may add to its context.
    static std::mutex mutex;
    std::scoped_lock lock(mutex);
    return forecastSteps(kernel, trial);
  };
  if (programs.many)
    programs.many->stepsForSizes = programs.single.stepsForSizes;
}

llvm::Expected<Programs> compile(const Kernel &kernel, bool withLanes,
                                 Observer *observer) {
  llvm::Expected<Demands> demands = demandsOf(kernel);
  if (!demands)
    return demands.takeError();
  Unit single(kernel.module->op(), 1, observer);
  compileProgram(single, kernel, *demands);
  if (single.rejection)
    return unsupported(single.rejection->location, single.rejection->message);
  Programs programs{std::move(single.program)};
  programs.admitsLanes = single.streamUsers.empty() &&
                         !single.hasMemoryStreams &&
                         !usesTosaOrQuant(kernel.module->op());
  if (withLanes && programs.admitsLanes) {
    Unit many(kernel.module->op(), laneCount, observer);
    compileProgram(many, kernel, *demands);
    programs.many = std::move(many.program);
  }
  addForecast(programs, kernel);
  return programs;
}

std::optional<Program> compileWithStrips(const Kernel &kernel,
                                         const Program &single) {
  Unit unit(kernel.module->op(), 1, /*observer=*/nullptr);
  unit.wantsStrips = true;
  compileProgram(unit, kernel,
                 {.steps = single.leastSteps, .bytes = single.leastBytes});
  unit.program.stepsForSizes = single.stepsForSizes;
  if (!unit.program.hasStrips || unit.program.isSpoilt)
    return std::nullopt;
  return std::move(unit.program);
}

Program compileWithBounds(const Kernel &kernel, const Leeway &leeway) {
  Unit unit(kernel.module->op(), 1, /*observer=*/nullptr);
  unit.leeway = &leeway;
  compileProgram(unit, kernel, {});
  return std::move(unit.program);
}

std::vector<StringRef> supportedOps() {
  std::vector<StringRef> names = Rules::all().names();
  static MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<allo::AlloDialect>();
  for (RegisteredOperationName name : context.getRegisteredOperations())
    if (name.hasTrait<allo::ScheduleOp>())
      names.push_back(name.getStringRef());
  return names;
}

} // namespace bittrue::interp
