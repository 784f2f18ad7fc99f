#include "fuzz/programs/shrinker/Draft.h"

#include "ir/ast/Walk.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue::shrinker {

using namespace ast;
using enum Operation::Kind;

static std::optional<Draft::Position> find(Block &block, size_t &ordinal) {
  for (size_t index = 0; index < block.size(); ++index) {
    if (ordinal-- == 0)
      return Draft::Position{block, index};
    if (auto found = find(block[index].body, ordinal))
      return found;
  }
  return std::nullopt;
}

Draft::Position Draft::locate(size_t ordinal) {
  return *find(program.source.functions, ordinal);
}

/// Puts `operations` in the place of one. If that was part of an if, all of its
/// branches go.
static void splice(Draft::Position position, Block operations) {
  auto first = position.block.begin() + position.index, last = first + 1;
  while (first->isBranch())
    --first;
  while (last != position.block.end() && last->isBranch())
    ++last;
  position.block.insert(position.block.erase(first, last), operations.begin(),
                        operations.end());
}

void Draft::remove(Position position) {
  Operation removed = position.operation();
  if (removed.isBranch())
    position.block.erase(position.block.begin() + position.index);
  else
    splice(position, {});
  if (removed.kind == Function)
    forget(removed.name);
  for (const Declaration &declared : removed.declared)
    forget(declared.name);
}

void Draft::replaceByHistory(Block &block, const std::string &name,
                             bool atLast) {
  rewrite(block, [&](const Expr &expr) {
    if (expr->name != name)
      return Expr();
    return constant(expr->type, history->lookup(&*expr)[atLast]);
  });
}

void Draft::forget(const std::string &name) {
  std::vector<Declaration> orphans;
  forEachOperation(program.source.functions, [&](Operation &parent) {
    llvm::erase_if(parent.body, [&](const Operation &operation) {
      if (operation.name == name)
        llvm::append_range(orphans, operation.declared);
      return operation.name == name;
    });
  });
  replaceByHistory(program.source.functions, name, false);
  if (!program.source.functions.empty())
    llvm::erase_if(
        program.source.top().results,
        [&](const Declaration &result) { return result.name == name; });
  for (const Declaration &orphan : orphans)
    forget(orphan.name);
}

void Draft::unwrap(Position position, bool atLast) {
  Operation old = position.operation();
  Block body = std::move(old.body);
  if (old.kind == Compute)
    body.push_back(
        {.kind = Allocate, .declared = old.declared, .value = old.value});
  if (old.kind == Reduce) {
    body.insert(
        body.begin(),
        {.kind = Let, .declared = old.declared, .value = old.operands[0]});
    body.push_back(
        {.kind = Assign, .name = old.declared[0].name, .value = old.value});
  }
  for (const Axis &axis : old.axes)
    replaceByHistory(body, axis.name, atLast);
  splice(position, std::move(body));
}

static void rename(Block &block, const std::string &from,
                   const std::string &to) {
  forEachOperation(block, [&](Operation &operation) {
    if (operation.name == from)
      operation.name = to;
  });
  forEachDeclaration(block, [&](Declaration &declared) {
    if (declared.name == from)
      declared.name = to;
  });
  rewrite(block, [&](const Expr &expr) {
    if (expr->name != from)
      return Expr();
    Node renamed = *expr;
    renamed.name = to;
    return Expr(std::move(renamed));
  });
}

void Draft::inlineCall(Position position) {
  Operation call = position.operation(), callee{Function};
  auto isCallee = [&](const Operation &operation) {
    return operation.kind == Function && operation.name == call.name;
  };
  forEachOperation(program.source.functions, [&](const Operation &operation) {
    if (isCallee(operation))
      callee = operation;
  });
  Block &body = callee.body;
  for (auto [parameter, argument] :
       llvm::zip(callee.parameters, call.operands)) {
    if (parameter.isTensor())
      rename(body, parameter.name, argument->name);
    else
      body.insert(body.begin(),
                  {.kind = Let, .declared = {parameter}, .value = argument});
  }
  for (auto [result, declared] : llvm::zip(callee.results, call.declared))
    rename(body, result.name, declared.name);
  splice(position, std::move(body));
  llvm::erase_if(program.source.functions, isCallee);
  forget(call.name);
}

void Draft::returnValue(Position position) {
  Operation old = position.operation();
  Declaration result{unusedName()};
  forEachDeclaration(program.source.functions, [&](const Declaration &each) {
    if (each.name == (old.kind == Store ? old.name : old.declared[0].name))
      result.type = each.type;
  });
  position.operation() = {
      .kind = Let, .declared = {result}, .value = old.value};
  program.source.top().results.push_back(result);
  for (const Declaration &declared : old.declared)
    forget(declared.name);
}

/// Applies `edit` to each call of the function.
static void forEachCall(ast::Module &module, const Operation &function,
                        llvm::function_ref<void(Operation &)> edit) {
  forEachOperation(module.functions, [&](Operation &operation) {
    if (operation.kind == Call && operation.name == function.name)
      edit(operation);
  });
}

void Draft::dropResult(size_t ordinal, size_t result) {
  Operation &function = locate(ordinal).operation();
  function.results.erase(function.results.begin() + result);
  std::vector<std::string> orphans;
  forEachCall(program.source, function, [&](Operation &call) {
    orphans.push_back(call.declared[result].name);
    call.declared.erase(call.declared.begin() + result);
  });
  for (const std::string &orphan : orphans)
    forget(orphan);
}

void Draft::dropParameter(size_t ordinal, size_t parameter) {
  Operation &function = locate(ordinal).operation();
  std::string name = function.parameters[parameter].name;
  function.parameters.erase(function.parameters.begin() + parameter);
  forEachCall(program.source, function, [&](Operation &call) {
    call.operands.erase(call.operands.begin() + parameter);
  });
  forget(name);
}

void Draft::replace(const Expr &old, const Expr &replacement) {
  rewrite(program.source.functions, [&](const Expr &expr) {
    return &*expr == &*old ? replacement : Expr();
  });
}

std::string Draft::unusedName() {
  for (unsigned number = 0;; ++number) {
    std::string name = "y" + std::to_string(number);
    bool isUsed = false;
    forEachDeclaration(program.source.functions, [&](const Declaration &each) {
      isUsed |= each.name == name;
    });
    if (!isUsed)
      return name;
  }
}

Expr Draft::newArgument(const Type &type, const Integer &value) {
  std::string name = unusedName();
  program.source.top().parameters.push_back({name, type});
  inputs[name] = {{}, {value}};
  return variable(name);
}

void Draft::resize(const std::string &tensor, size_t dimension, int64_t size) {
  forEachDeclaration(program.source.functions, [&](Declaration &declared) {
    if (declared.name == tensor && dimension < declared.shape.size())
      declared.shape[dimension] =
          declared.shape[dimension] == dynamicSize
              ? size
              : std::min(declared.shape[dimension], size);
  });
  forEachOperation(program.source.functions, [&](Operation &operation) {
    if (operation.kind == Table)
      operation.operands.resize(operation.declared[0].size());
  });
}

static Integer saturate(const Integer &value, const Type &type) {
  return type.isFloat() ? value
                        : std::clamp(value, type.lowest(), type.highest());
}

void Draft::retype(const Type &from, const Type &to) {
  forEachDeclaration(program.source.functions, [&](Declaration &declared) {
    if (declared.type == from)
      declared.type = to;
  });
  rewrite(program.source.functions, [&](const Expr &expr) {
    Node node = *expr;
    if (node.type == from) {
      node.type = to;
      node.value = saturate(node.value, to);
    }
    if (isBitAccess(node.op))
      node.operandType.width =
          std::min(node.operandType == from ? to.width : node.operandType.width,
                   node.operands[0]->type.width);
    return Expr(std::move(node));
  });
}

Trial Draft::fittedTrial() const {
  Trial trial;
  Signature signature = signatureOf(program);
  for (auto [parameter, port] :
       llvm::zip_equal(program.source.top().parameters, signature.arguments)) {
    auto input = inputs.find(parameter.name);
    for (auto [axis, size] : llvm::enumerate(port.shape))
      if (size == dynamicSize)
        size = input == inputs.end() ? 1 : input->second.shape[axis];
    Tensor &tensor = trial.emplace_back(port.type, port.shape);
    if (input == inputs.end())
      continue;
    for (size_t cell = 0; cell < tensor.size(); ++cell) {
      size_t rest = cell, old = 0, step = 1;
      for (size_t axis = port.shape.size(); axis-- > 0;) {
        old += rest % port.shape[axis] * step;
        rest /= port.shape[axis];
        step *= input->second.shape[axis];
      }
      tensor.setBits(cell, saturate(input->second.cells[old], parameter.type));
    }
  }
  return trial;
}

} // namespace bittrue::shrinker
