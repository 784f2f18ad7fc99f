#include "ir/Kernel.h"

#include "ir/Functions.h"
#include "ir/Hints.h"
#include "ir/IndexWidth.h"
#include "ir/Signedness.h"
#include "ir/Types.h"
#include "ir/analysis/InputUse.h"
#include "ir/dialect/AlloDialect.h"
#include "ir/spell/Spell.h"
#include "ir/tosa/Values.h"
#include "support/Limits.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace bittrue {

/// The attribute of an argument or result that has the user's name for it.
constexpr llvm::StringLiteral portLabel = "bittrue.name";

std::vector<Port> Signature::outputs() const {
  std::vector<Port> ports = results;
  llvm::copy_if(arguments, std::back_inserter(ports), [](const Port &port) {
    return port.form == Port::Form::Memref;
  });
  return ports;
}

static std::string listNames(ArrayRef<func::FuncOp> functions) {
  return llvm::join(llvm::map_range(functions,
                                    [](func::FuncOp function) {
                                      return "@" + function.getName().str();
                                    }),
                    ", ");
}

/// Those marked `top`, else those that nothing calls: the public ones, if there
/// are such.
static SmallVector<func::FuncOp> candidatesIn(const Module &module) {
  auto marked = llvm::filter_to_vector(
      module.op().getOps<func::FuncOp>(), [](func::FuncOp function) {
        return !function.isExternal() && function->hasAttr("top");
      });
  if (!marked.empty())
    return marked;
  SmallVector<func::FuncOp> uncalled = uncalledFunctions(module.op());
  auto isPrivate = [](func::FuncOp function) { return function.isPrivate(); };
  if (!llvm::all_of(uncalled, isPrivate) ||
      llvm::any_of(module.unread(), std::mem_fn(&Module::Unread::isPublic)))
    llvm::erase_if(uncalled, isPrivate);
  return uncalled;
}

static bool isNamed(StringRef function, StringRef name) {
  return function == name || (name.consume_front("@") && function == name);
}

std::vector<std::string> functionsToRun(std::shared_ptr<const Module> module,
                                        StringRef top) {
  module = spellOut(std::move(module));
  std::vector<std::string> names;
  SmallVector<func::FuncOp> candidates = candidatesIn(*module);
  for (func::FuncOp function : module->op().getOps<func::FuncOp>())
    if (top.empty()
            ? llvm::is_contained(candidates, function)
            : !function.isExternal() && isNamed(function.getName(), top))
      names.push_back(function.getName().str());
  bool isMarked = !candidates.empty() && candidates.front()->hasAttr("top");
  for (const Module::Unread &function : module->unread())
    if (top.empty() ? function.isPublic && !isMarked
                    : isNamed(function.name, top))
      names.push_back(function.name);
  return names;
}

static llvm::Expected<func::FuncOp> chooseTop(const Module &module,
                                              StringRef name) {
  Location file{module.name().str()};
  auto defined = llvm::filter_to_vector(
      module.op().getOps<func::FuncOp>(),
      [](func::FuncOp function) { return !function.isExternal(); });
  SmallVector<func::FuncOp> candidates = candidatesIn(module);
  bool isMarked = !candidates.empty() && candidates.front()->hasAttr("top");
  for (const Module::Unread &function : module.unread())
    if (name.empty() ? function.isPublic && !isMarked
                     : isNamed(function.name, name))
      return refuse(function.cause.location, function.cause.message);
  if (defined.empty())
    return unsupported(file, "there is no func.func with a body to run");
  if (!name.empty()) {
    for (func::FuncOp function : defined)
      if (isNamed(function.getName(), name))
        return function;
    return refuse(file, "there is no function '" + name + "'; the file has " +
                            listNames(defined));
  }
  if (candidates.size() == 1)
    return candidates.front();
  return refuse(file, "name the function to run with --top: one of " +
                          listNames(candidates.empty() ? defined : candidates));
}

static bool isScalable(Type type) {
  auto vector =
      isa<VectorType>(type) ? cast<VectorType>(type) : vectorElementOf(type);
  return vector && vector.isScalable();
}

/// The port as its hint letter has it.
static llvm::Expected<Port> makePort(std::string name, Type type, Hint hint,
                                     const Location &location) {
  std::optional<ElementType> element = elementTypeOf(type);
  if (!element || isa<allo::StreamType>(getElementTypeOrSelf(type)) ||
      isa<UnrankedMemRefType, UnrankedTensorType>(type) || isScalable(type))
    return unsupported(
        location, llvm::formatv("{0} has the type {1}, which the function to "
                                "run cannot take or give",
                                name, type));
  Port port{.name = std::move(name), .type = *element, .location = location};
  port.quantization = quantizationOf(type);
  if (isSignless(type) && (hint.letter == 'u' || hint.letter == 's'))
    port.type.isSigned = !hint.isUnsigned();

  if (auto shaped = dyn_cast<ShapedType>(type)) {
    port.form = isa<MemRefType>(type) ? Port::Form::Memref : Port::Form::Tensor;
    port.shape = cellShapeOf(shaped);
  }
  uint64_t count = 1;
  for (int64_t size : port.shape)
    count = llvm::SaturatingMultiply<uint64_t>(count,
                                               size == dynamicSize ? 1 : size);
  if (count > limits::elements)
    return refuse(location,
                  llvm::formatv("{0} is past the limit of {1} elements",
                                port.name, limits::elements));
  return port;
}

/// Names the port after `buffer`, and gives it the sign that the IR declares.
static void applyDeclaration(Port &port, Value buffer,
                             const Signedness &signedness) {
  if (port.form != Port::Form::Memref)
    return;
  port.label = bufferName(buffer).str();
  Sign sign = signedness.declared(buffer).sign;
  if (sign != Sign::Unknown)
    port.type.isSigned = sign == Sign::Signed;
}

llvm::Expected<Kernel> findKernel(std::shared_ptr<const Module> module,
                                  StringRef top) {
  module = spellOut(std::move(module));
  llvm::Expected<func::FuncOp> chosen = chooseTop(*module, top);
  if (!chosen)
    return chosen.takeError();
  func::FuncOp function = *chosen;
  if (hasOwnIndexWidth(*module)) {
    std::shared_ptr<Module> copy = Module::standIn(module);
    function = copy->op().lookupSymbol<func::FuncOp>(function.getName());
    if (llvm::Error error = spellOutIndexWidth(*copy, function))
      return error;
    module = std::move(copy);
  }
  Signedness signedness(module->op());
  Kernel kernel{
      std::move(module), function.getName().str(), locate(function), {}, {}};

  for (BlockArgument argument : function.getArguments()) {
    unsigned index = argument.getArgNumber();
    auto port =
        makePort("arg" + std::to_string(index), argument.getType(),
                 argumentHint(function, index), locate(argument.getLoc()));
    if (!port)
      return port.takeError();
    if (auto label = function.getArgAttrOfType<StringAttr>(index, portLabel))
      port->label = label.str();
    kernel.hinted.arguments.push_back(*port);
  }
  for (auto [index, type] : llvm::enumerate(function.getResultTypes())) {
    auto port = makePort("ret" + std::to_string(index), type,
                         resultHint(function, index), kernel.location);
    if (!port)
      return port.takeError();
    if (auto label = function.getResultAttrOfType<StringAttr>(index, portLabel))
      port->label = label.str();
    kernel.hinted.results.push_back(*port);
  }
  noteInputUse(function, kernel.hinted.arguments);

  kernel.declared = kernel.hinted;
  for (auto [port, argument] :
       llvm::zip(kernel.declared.arguments, function.getArguments()))
    applyDeclaration(port, argument, signedness);
  for (auto [index, port] : llvm::enumerate(kernel.declared.results))
    for (Value value : returnedValues(function, index)) {
      port.location = locate(value.getLoc());
      applyDeclaration(port, value, signedness);
    }
  return kernel;
}

} // namespace bittrue
