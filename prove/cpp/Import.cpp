// Puts a function around the C++ that passes its arguments as C-sim's host
// does.
#include "prove/cpp/Import.h"

#include "prove/cpp/Bitcode.h"
#include "sim/csim/Cells.h"

#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

namespace bittrue::prove {
namespace {

using Parameter = csim::Declared::Parameter;

class WrapperText {
public:
  WrapperText(const Interface &interface, const Wiring &wiring,
              const Closed &closed, const Trial &trial, const Outcome &outcome)
      : parameters(interface.declared.parameters), interface(interface),
        wiring(wiring), closed(closed), trial(trial), outcome(outcome),
        places(parameters.size()), counts(parameters.size()) {}

  /// Empty, with an `objection`, if it cannot be written.
  std::string write() {
    std::string addresses = allocate(8 * parameters.size());
    for (size_t index = 0; index < parameters.size(); ++index)
      store(passParameter(index), "!llvm.ptr",
            at(addresses, number(8 * index)));
    line("llvm.call @bittrue.start() : () -> ()");
    line("llvm.call @bittrue.call({0}, {0}) : (!llvm.ptr, !llvm.ptr) -> ()",
         addresses);
    for (size_t index = 0; index < parameters.size(); ++index)
      if (parameters[index].isStream)
        drainStream(index);
    std::vector<std::string> arguments, results, types;
    for (auto [wire, output] : llvm::zip(wiring.outputs, outcome.outputs)) {
      results.push_back(takeOutput(wiring.wires[wire], output.size()));
      types.push_back(llvm::formatv("memref<{0}xi{1}>", output.size(),
                                    outputTypes.back().width));
    }
    for (auto [index, tensor] : llvm::enumerate(trial))
      arguments.push_back(
          llvm::formatv("%arg{0}: {1}", index, typeOfArgument(tensor)));
    return llvm::formatv(
        "{0}llvm.func @bittrue.start()\n"
        "llvm.func @bittrue.call(!llvm.ptr, !llvm.ptr)\n"
        "func.func @bittrue.top({1}) -> ({2}) {{\n{3}return {4} {5} {2}\n}\n",
        declarations, llvm::join(arguments, ", "), llvm::join(types, ", "),
        body, llvm::join(results, ", "), results.empty() ? "" : ":");
  }

  std::vector<ElementType> outputTypes;
  std::string objection;

private:
  void line(const char *format, const auto &...values) {
    body += llvm::formatv(/*Validate=*/false, format, values...).str() + '\n';
  }
  std::string value(const char *format, const auto &...values) {
    std::string name = "%" + std::to_string(names++);
    body += name + " = ";
    line(format, values...);
    return name;
  }
  static std::string integer(unsigned width) {
    return "i" + std::to_string(width);
  }
  static std::string typeOfArgument(const Tensor &tensor) {
    return llvm::formatv("tensor<{0}xi{1}>", tensor.size(),
                         tensor.type().width);
  }
  std::string number(int64_t constant) {
    return value("arith.constant {0} : i64", constant);
  }
  std::string allocate(int64_t bytes) {
    return value("llvm.alloca {0} x i8 : (i64) -> !llvm.ptr", number(bytes));
  }
  std::string at(const std::string &start, const std::string &bytes) {
    return value(
        "llvm.getelementptr {0}[{1}] : (!llvm.ptr, i64) -> !llvm.ptr, i8",
        start, bytes);
  }
  void store(const std::string &what, const std::string &type,
             const std::string &place) {
    line("llvm.store {0}, {1} {{alignment = 1 : i64} : {2}, !llvm.ptr", what,
         place, type);
  }
  std::string resized(const std::string &bits, unsigned from, unsigned to,
                      bool isSigned) {
    return from == to ? bits
                      : value("arith.{0} {1} : i{2} to i{3}",
                              to < from  ? "trunci"
                              : isSigned ? "extsi"
                                         : "extui",
                              bits, from, to);
  }
  /// Gives `visit` the counter as an index and as an integer.
  void loop(int64_t count, auto visit) {
    std::string counter = "%" + std::to_string(names++);
    line("affine.for {0} = 0 to {1} {{", counter, count);
    visit(counter, value("arith.index_cast {0} : index to i64", counter));
    line("}");
  }

  /// Of that cell of the wire's field, among the structs of its parameter.
  std::string placeOfCell(const Wire &wire, std::string cell) {
    std::string offset = number(wire.field->offset);
    auto addScaled = [&](const std::string &index, int64_t stride) {
      offset = value("arith.addi {0}, {1} : i64", offset,
                     value("arith.muli {0}, {1} : i64", index, number(stride)));
    };
    for (auto [size, stride] : llvm::reverse(
             llvm::zip_equal(wire.field->sizes, wire.field->strides))) {
      addScaled(value("arith.remui {0}, {1} : i64", cell, number(size)),
                stride);
      cell = value("arith.divui {0}, {1} : i64", cell, number(size));
    }
    addScaled(cell, parameters[wire.parameter].bytes);
    return at(places[wire.parameter], offset);
  }

  const Tensor *argumentOn(const Wire &wire) const {
    return wire.port && *wire.port < trial.size() ? &trial[*wire.port]
                                                  : nullptr;
  }
  int64_t cellsOn(const Wire &wire) const {
    if (const Tensor *argument = argumentOn(wire))
      return std::ssize(*argument);
    for (auto [index, output] : llvm::zip(wiring.outputs, outcome.outputs))
      if (&wiring.wires[index] == &wire)
        return std::ssize(output);
    return 0;
  }

  void putArgument(const Wire &wire, const Tensor &argument) {
    const csim::Element &element = wire.field->format.element;
    unsigned width = argument.type().width, own = element.width;
    bool isSigned = width < own ? interface.port(*wire.port).type.isSigned
                                : element.isSigned;
    loop(argument.size(), [&](const std::string &index,
                              const std::string &cell) {
      std::string bits = value("tensor.extract %arg{0}[{1}] : {2}", *wire.port,
                               index, typeOfArgument(argument));
      bits = resized(resized(bits, width, std::min(width, own), false),
                     std::min(width, own), 8 * element.bytes, isSigned);
      store(bits, integer(8 * element.bytes), placeOfCell(wire, cell));
    });
  }

  void callStream(const char *name, size_t index, const std::string &item) {
    bool takes = llvm::StringRef(name) == "take";
    line("{0}llvm.call @bittrue.{1}.{2}({3}, {4}) : (!llvm.ptr, !llvm.ptr) -> "
         "{5}",
         takes ? "%" + std::to_string(names++) + " = " : "", name, index,
         streams[index], item, takes ? "i1" : "()");
  }
  void eachItem(const char *name, size_t index) {
    loop(counts[index], [&](const std::string &, const std::string &item) {
      callStream(name, index,
                 at(places[index], value("arith.muli {0}, {1} : i64", item,
                                         number(parameters[index].bytes))));
    });
  }

  /// Gives the address of the argument.
  std::string passParameter(size_t index) {
    const Parameter &parameter = parameters[index];
    counts[index] = !parameter.isStream;
    bool isGiven = false;
    for (const Wire &wire : wiring.wires)
      if (wire.parameter == index) {
        counts[index] = std::max(
            counts[index],
            cellsOn(wire) / std::max<int64_t>(cellsOf(*wire.field), 1));
        isGiven |= argumentOn(wire) != nullptr;
        objectTo(wire);
      }
    places[index] = allocate(counts[index] * parameter.bytes);
    for (const Wire &wire : wiring.wires)
      if (wire.parameter == index && argumentOn(wire))
        putArgument(wire, *argumentOn(wire));
    std::string address = places[index];
    if (parameter.isStream && objection.empty()) {
      declarations += llvm::formatv(
          "llvm.func @bittrue.construct.{0}(!llvm.ptr)\n"
          "llvm.func @bittrue.put.{0}(!llvm.ptr, !llvm.ptr)\n"
          "llvm.func @bittrue.take.{0}(!llvm.ptr, !llvm.ptr) -> i1\n"
          "llvm.func @bittrue.count.{0}(!llvm.ptr) -> i64\n",
          index);
      address = streams[index] = allocate(closed.streamBytes.at(index));
      line("llvm.call @bittrue.construct.{0}({1}) : (!llvm.ptr) -> ()", index,
           address);
      if (isGiven) {
        fed.insert(index);
        eachItem("put", index);
      }
    }
    if (parameter.passing != csim::Parameter::Pointer)
      return address;
    std::string pointer = allocate(8);
    store(address, "!llvm.ptr", pointer);
    return pointer;
  }

  void objectTo(const Wire &wire) {
    const Parameter &parameter = parameters[wire.parameter];
    bool isByValue = argumentOn(wire) &&
                     interface.port(*wire.port).form == Port::Form::Scalar;
    const char *why =
        wire.converts ? "has another kind of number than its port"
        : parameter.isStream && (!parameter.sizes.empty() ||
                                 !closed.streamBytes.contains(wire.parameter))
            ? "is an array of streams"
        : interface.cpp && isByValue && parameter.isPlain() &&
                !parameter.isConst &&
                parameter.passing != csim::Parameter::Value && !isOwn()
            ? "can be written, and is passed by value to the kernel"
            : nullptr;
    if (why)
      objection = "'" + parameter.name + "' " + why;
  }
  /// Whether the C++ is the kernel itself, whose ports were found by running
  /// it.
  bool isOwn() const { return interface.isKernel; }

  /// What was fed must be used up, or be followed by as many items again; what
  /// was not must have as many as on the trial.
  void drainStream(size_t index) {
    if (!streams.contains(index))
      return;
    std::string left =
        value("llvm.call @bittrue.count.{0}({1}) : (!llvm.ptr) -> i64", index,
              streams[index]);
    auto has = [&](int64_t count) {
      return value("arith.cmpi eq, {0}, {1} : i64", left, number(count));
    };
    bool isFed = fed.contains(index);
    std::string hasGrown = has(counts[index] * (1 + isFed));
    line("llvm.intr.assume {0} : i1",
         isFed && !interface.cpp
             ? value("arith.ori {0}, {1} : i1", hasGrown, has(0))
         : isFed ? has(0)
                 : hasGrown);
    line("scf.if {0} {{", hasGrown);
    for (int round = 0; round <= isFed; ++round)
      eachItem("take", index);
    line("}");
  }

  std::string takeOutput(const Wire &wire, int64_t cells) {
    ElementType type =
        outputTypes.emplace_back(*typeOf(wire.field->format.element));
    unsigned stored = 8 * wire.field->format.element.bytes;
    std::string memref = llvm::formatv("memref<{0}xi{1}>", cells, type.width);
    std::string result = value("memref.alloc() : {0}", memref);
    loop(cells, [&](const std::string &index, const std::string &cell) {
      std::string bits =
          value("llvm.load {0} {{alignment = 1 : i64} : !llvm.ptr -> i{1}",
                placeOfCell(wire, cell), stored);
      line("memref.store {0}, {1}[{2}] : {3}",
           resized(bits, stored, type.width, false), result, index, memref);
    });
    return result;
  }

  llvm::ArrayRef<Parameter> parameters;
  const Interface &interface;
  const Wiring &wiring;
  const Closed &closed;
  const Trial &trial;
  const Outcome &outcome;
  /// For each parameter: where its cells or items lie, and how many they are.
  std::vector<std::string> places;
  std::vector<int64_t> counts;
  std::map<size_t, std::string> streams;
  std::set<size_t> fed;
  std::string declarations, body;
  size_t names = 0;
};

/// Puts the code in the place of the module's declarations.
llvm::Error addCode(Module &module, std::unique_ptr<llvm::Module> code) {
  using namespace mlir;
  MLIRContext *context = module.op().getContext();
  registerLLVMDialectImport(*context);
  context->loadDialect<DLTIDialect>();
  std::string problem;
  ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
    if (problem.empty() &&
        diagnostic.getSeverity() == DiagnosticSeverity::Error)
      problem = diagnostic.str();
  });
  OwningOpRef<ModuleOp> imported = translateLLVMIRToModule(
      std::move(code), context, /*emitExpensiveWarnings=*/false,
      /*dropDICompositeTypeElements=*/true, /*loadAllDialects=*/false);
  if (!imported)
    return unsupported({}, "MLIR does not import it: " + problem);
  Block &body = *module.op().getBody();
  for (auto declaration :
       llvm::make_early_inc_range(body.getOps<LLVM::LLVMFuncOp>()))
    declaration.erase();
  body.getOperations().splice(body.end(), imported->getBody()->getOperations());
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Side> importCpp(const Interface &interface,
                               llvm::ArrayRef<std::string> bitcodes,
                               const Trial &trial, const Outcome &outcome) {
  if (interface.cpp &&
      (interface.cpp->drainsStreams || !interface.cpp->masks.empty()))
    return unsupported({}, "the data decides how many items its streams take");
  llvm::LLVMContext context;
  llvm::Expected<Closed> closed =
      closeProgram(bitcodes, interface.globals, context);
  if (!closed)
    return closed.takeError();
  llvm::Expected<Wiring> wiring = matchPorts(interface);
  if (!wiring)
    return wiring.takeError();
  WrapperText wrapper(interface, *wiring, *closed, trial, outcome);
  std::string text = wrapper.write();
  if (!wrapper.objection.empty())
    return unsupported({}, wrapper.objection);
  auto module = Module::parse(text, "<the call of the C++>");
  if (!module)
    return module.takeError();
  if (llvm::Error error = addCode(**module, std::move(closed->code)))
    return error;
  llvm::Expected<Kernel> kernel = findKernel(*module, "bittrue.top");
  if (!kernel)
    return kernel.takeError();
  kernel->location = interface.location;
  return Side{.name = "the C++",
              .kernel = std::move(*kernel),
              .outputTypes = std::move(wrapper.outputTypes),
              .isCpp = true};
}

} // namespace bittrue::prove
