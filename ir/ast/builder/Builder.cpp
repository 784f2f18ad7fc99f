// Modules, functions, calls and blocks.
#include "ir/ast/builder/Builder.h"

#include "ir/ast/Inference.h"
#include "ir/ast/Passes.h"
#include "ir/ast/Walk.h"

namespace bittrue::ast {

using enum Operation::Kind;

llvm::StringRef toString(Manner manner) {
  static constexpr const char *names[] = {"heterocl", "allo", "plain"};
  return names[static_cast<unsigned>(manner)];
}

char hintLetter(const Type &type, Manner manner) {
  if (type.isInteger() || (type.isFixed() && manner == Manner::Allo))
    return type.isSigned() ? 's' : 'u';
  return type.isIndex() && manner == Manner::HeteroCL ? 'u' : '_';
}

std::string Builder::resultTypes(llvm::ArrayRef<Declaration> results) {
  std::string types = commaList(
      results, [&](const Declaration &each) { return portType(each); });
  return results.size() == 1 ? types : cat("(", types, ")");
}

void Builder::buildCall(const Operation &call) {
  const Operation &callee = *functions.at(call.name);
  std::vector<std::string> arguments, types, results;
  for (auto [argument, parameter] :
       llvm::zip(call.operands, callee.parameters)) {
    arguments.push_back(parameter.isTensor()
                            ? passTensor(bindings.at(argument->name), parameter)
                            : build(argument, parameter.type).name);
    types.push_back(portType(parameter));
  }
  line(cat(newResults(Carried(call.declared.size()), results), "func.call @",
           call.name, "(", llvm::join(arguments, ", "), ") : (",
           llvm::join(types, ", "), ") -> ", resultTypes(call.declared)));
  for (auto [declared, name] : llvm::zip(call.declared, results))
    declareVariable(declared, {name, declared.type},
                    !declared.isTensor() && assigned.contains(declared.name));
}

void Builder::buildOperation(const Operation &operation) {
  switch (operation.kind) {
  case Let:
    return buildLet(operation);
  case Assign:
  case Store:
    return store(operation.name, operation.operands, build(operation.value));
  case Allocate:
    return buildAllocate(operation);
  case Table:
    return buildTable(operation);
  case View:
    return buildView(operation);
  case Compute:
    return buildCompute(operation);
  case Reduce:
    return buildReduce(operation);
  case For:
    return buildLoops(operation.axes, operation.style, carriedBy(operation),
                      [&] { buildBlock(operation.body); });
  case While:
    return buildWhile(operation);
  case Call:
    return buildCall(operation);
  default:
    llvm_unreachable("branches are built together, and functions are promoted");
  }
}

void Builder::buildBlock(llvm::ArrayRef<Operation> block) {
  while (!block.empty()) {
    size_t length = block.size() > 1 && block[1].kind == Else ? 2 : 1;
    if (block.front().kind == If)
      buildIf(block.take_front(length));
    else
      buildOperation(block.front());
    block = block.drop_front(length);
  }
}

std::string Builder::buildFunction(const Operation &function) {
  functions[functionName = function.name] = &function;
  assigned.clear();
  forEachOperation(function.body, [&](const Operation &operation) {
    if (operation.kind == Assign)
      assigned.insert(operation.name);
  });
  std::string head = cat("  func.func @", function.name, "(");
  for (auto [index, parameter] : llvm::enumerate(function.parameters)) {
    bindings[parameter.name] = bindingOf(parameter, cat("%arg", index));
    head += cat(index ? ", %arg" : "%arg", index, ": ", portType(parameter));
  }
  head +=
      function.results.empty() ? ")" : ") -> " + resultTypes(function.results);
  auto hints = [&](llvm::ArrayRef<Declaration> ports) {
    std::string letters;
    for (const Declaration &port : ports)
      letters += hintLetter(port.type, manner);
    return cat("\"", letters, "\"");
  };
  if (!isPlain())
    head += cat(" attributes {itypes = ", hints(function.parameters),
                ", otypes = ", hints(function.results), "}");

  buildBlock(function.body);
  std::string values =
      commaList(function.results, [&](const Declaration &each) {
        return each.isTensor() ? bindings.at(each.name).name
                               : load(each.name, {}).name;
      });
  std::string types = commaList(function.results, [&](const Declaration &each) {
    return portType(each);
  });
  line(values.empty() ? "return" : cat("return ", values, " : ", types));
  return cat(head, " {\n", takeBody(), "  }\n");
}

std::string Builder::buildModule(const Module &module) {
  std::string text;
  for (const Operation &function : module.functions)
    text += buildFunction(function);
  return cat("module {\n", globals, text, "}\n");
}

llvm::Expected<std::string> buildIr(Module module, Manner manner) {
  llvm::Expected<Module> typed = inferTypes(std::move(module));
  if (!typed)
    return typed.takeError();
  bool needsPasses = false;
  for (const Operation &function : typed->functions)
    forEachOperation(function.body, [&](const Operation &operation) {
      needsPasses |= operation.kind == Elif || operation.kind == Function;
    });
  if (needsPasses)
    return refuse({}, "an elif or a local function is left; run the passes");
  Builder builder(manner);
  std::string text = builder.buildModule(*typed);
  if (!builder.problem.empty())
    return unsupported({}, builder.problem);
  return text;
}

llvm::Expected<std::string> compileToIr(Module module, Manner manner) {
  llvm::Expected<Module> lowered = runPasses(std::move(module));
  if (!lowered)
    return lowered.takeError();
  return buildIr(std::move(*lowered), manner);
}

} // namespace bittrue::ast
