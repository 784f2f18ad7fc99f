#include "ir/ast/Passes.h"

#include "ir/ast/Inference.h"
#include "ir/ast/Walk.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bittrue::ast {
namespace {

using enum Operation::Kind;

/// The declarations met so far. No name hides another, so the latest one of a
/// name is the one in scope.
using Declarations = llvm::StringMap<Declaration>;

void note(llvm::ArrayRef<Declaration> declared, Declarations &seen) {
  for (const Declaration &declaration : declared)
    seen[declaration.name] = declaration;
}

void nestElifs(Block &block) {
  for (size_t index = 0; index < block.size(); ++index) {
    if (block[index].kind == Elif) {
      auto first = block.begin() + index;
      auto last = std::find_if_not(first, block.end(),
                                   std::mem_fn(&Operation::isBranch));
      Block nested(std::make_move_iterator(first),
                   std::make_move_iterator(last));
      nested.front().kind = If;
      *first = {.kind = Else, .body = std::move(nested)};
      block.erase(first + 1, last);
    }
    nestElifs(block[index].body);
  }
}

class Promoter {
public:
  /// Moves the functions out of the block, inner ones first.
  void promote(Block &block) {
    for (Operation &operation : block) {
      note(operation.parameters, seen);
      if (operation.kind == Reduce)
        note(operation.declared, seen);
      for (const Axis &axis : operation.axes)
        seen[axis.name] = {axis.name, Type::index()};
      promote(operation.body);
      note(operation.declared, seen);
      if (operation.kind == Call)
        for (const std::string &name : captures[operation.name])
          operation.operands.push_back(variable(name));
      if (operation.kind == Function)
        lift(operation);
    }
    llvm::erase_if(block,
                   [](const Operation &each) { return each.kind == Function; });
  }

  Block promoted;

private:
  void lift(Operation &function) {
    std::vector<std::string> names = freeNames(function).used;
    for (const std::string &name : names)
      function.parameters.push_back(seen[name]);
    captures[function.name] = std::move(names);
    promoted.push_back(function);
  }

  Declarations seen;
  llvm::StringMap<std::vector<std::string>> captures;
};

/// `run` as a function, given the names that are used after it.
llvm::Expected<Operation> outline(llvm::ArrayRef<Operation> run,
                                  llvm::ArrayRef<std::string> usedLater,
                                  const Declarations &seen) {
  Operation function{.kind = Function, .body = run.vec()};
  FreeNames free = freeNames(run);
  if (!free.assigned.empty())
    return refuse({}, "the accelerator assigns to the host's variable '" +
                          free.assigned.front() + "'");
  for (const std::string &name : free.used)
    function.parameters.push_back(seen.at(name));
  for (Operation &operation : function.body) {
    operation.place = Place::Host;
    for (const Declaration &declared : operation.declared) {
      if (!llvm::is_contained(usedLater, declared.name))
        continue;
      if (operation.kind == View || operation.kind == Table)
        return refuse({}, "the host uses '" + declared.name +
                              "', a view or table of the accelerator");
      function.results.push_back(declared);
    }
  }
  return function;
}

Operation callOf(const Operation &function) {
  Operation call{
      .kind = Call, .name = function.name, .declared = function.results};
  for (const Declaration &parameter : function.parameters)
    call.operands.push_back(variable(parameter.name));
  return call;
}

/// How many operations at the front go to the accelerator. An if takes its
/// other branches along.
size_t acceleratedRun(llvm::ArrayRef<Operation> operations) {
  if (operations.front().isBranch())
    return 0;
  return operations
      .take_while([](const Operation &operation) {
        return operation.place == Place::Accelerator || operation.isBranch();
      })
      .size();
}

} // namespace

void nestElifs(Module &module) { nestElifs(module.functions); }

void promoteFunctions(Module &module) {
  Promoter promoter;
  promoter.promote(module.functions);
  module.functions = std::move(promoter.promoted);
}

llvm::Error separateDevices(Module &module) {
  const Operation &top = module.top();
  Declarations seen;
  note(top.parameters, seen);
  Block host, kernels;
  for (llvm::ArrayRef<Operation> rest = top.body; !rest.empty();) {
    size_t length = acceleratedRun(rest);
    if (length == 0) {
      host.push_back(rest.consume_front());
    } else {
      std::vector<std::string> later = freeNames(rest.drop_front(length)).used;
      for (const Declaration &result : top.results)
        later.push_back(result.name);
      auto kernel = outline(rest.take_front(length), later, seen);
      if (!kernel)
        return kernel.takeError();
      kernel->name = top.name + "_xcel" + std::to_string(kernels.size());
      host.push_back(callOf(*kernel));
      kernels.push_back(std::move(*kernel));
      rest = rest.drop_front(length);
    }
    note(host.back().declared, seen);
  }
  module.top().body = std::move(host);
  module.functions.insert(module.functions.end() - 1, kernels.begin(),
                          kernels.end());
  return llvm::Error::success();
}

llvm::Expected<Module> runPasses(Module module) {
  llvm::Expected<Module> typed = inferTypes(std::move(module));
  if (!typed)
    return typed;
  nestElifs(*typed);
  promoteFunctions(*typed);
  if (llvm::Error error = separateDevices(*typed))
    return error;
  return typed;
}

} // namespace bittrue::ast
