#include "ir/ast/Writer.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue::ast {

using enum Operation::Kind;

static void setResults(Operation &function, llvm::ArrayRef<Handle> results) {
  for (const Handle &result : results)
    function.results.push_back({result.name});
}

Writer::Writer(std::string name) : top{Function, std::move(name)} {}

Handle Writer::add(Operation operation) {
  Handle handle{operation.declared.empty() ? "" : operation.declared[0].name};
  (open.empty() ? top : *open.back()).body.push_back(std::move(operation));
  return handle;
}

Handle Writer::add(Operation operation,
                   llvm::function_ref<void(Operation &)> body) {
  open.push_back(&operation);
  body(operation);
  open.pop_back();
  return add(std::move(operation));
}

Axis Writer::newAxis(Expr lower, Expr upper, int64_t step) {
  return {"i" + std::to_string(axisCount++), std::move(lower), std::move(upper),
          step};
}

std::vector<Expr> Writer::addAxes(Operation &operation, const Shape &extents) {
  std::vector<Expr> variables;
  for (int64_t extent : extents) {
    operation.axes.push_back(newAxis(indexConstant(0), indexConstant(extent)));
    variables.push_back(loopVariable(operation.axes.back().name));
  }
  return variables;
}

Handle Writer::placeholder(std::string name, Type type, Shape shape) {
  Operation *function = &top;
  for (Operation *operation : open)
    if (operation->kind == Function)
      function = operation;
  function->parameters.push_back({name, type, std::move(shape)});
  return {std::move(name)};
}

Handle Writer::let(std::string name, Type type, Expr value) {
  return add({.kind = Let,
              .declared = {{std::move(name), type}},
              .value = std::move(value)});
}

Handle Writer::allocate(std::string name, Type type, Shape shape, Expr value) {
  return add({.kind = Allocate,
              .declared = {{std::move(name), type, std::move(shape)}},
              .value = std::move(value)});
}

Handle Writer::table(std::string name, Type type,
                     llvm::ArrayRef<Integer> cells) {
  Operation table{.kind = Table,
                  .declared = {{std::move(name), type, {std::ssize(cells)}}}};
  for (const Integer &cell : cells)
    table.operands.push_back(constant(type, cell));
  return add(std::move(table));
}

Handle Writer::state(std::string name, Type type,
                     llvm::ArrayRef<Integer> cells) {
  Handle handle = table(std::move(name), type, cells);
  (open.empty() ? top : *open.back()).body.back().isKept = true;
  return handle;
}

Handle Writer::view(std::string name, const Handle &base, Shape shape,
                    std::vector<Stride> strides) {
  return add({.kind = View,
              .name = base.name,
              .declared = {{std::move(name), {}, std::move(shape)}},
              .strides = std::move(strides)});
}

Handle Writer::compute(std::string name, Type type, Shape shape, Formula cell) {
  return add({.kind = Compute,
              .declared = {{std::move(name), type, std::move(shape)}}},
             [&](Operation &compute) {
               compute.value =
                   cell(addAxes(compute, compute.declared[0].shape));
             });
}

Handle Writer::reduce(std::string name, Type type, Op op, Expr initial,
                      const Shape &extents, Formula term) {
  return add({.kind = Reduce,
              .declared = {{name, type}},
              .operands = {std::move(initial)}},
             [&](Operation &reduce) {
               reduce.value = binary(op, variable(std::move(name)),
                                     term(addAxes(reduce, extents)));
             });
}

void Writer::assign(const Handle &variable, Expr value) {
  add({.kind = Assign, .name = variable.name, .value = std::move(value)});
}

void Writer::store(const Handle &tensor, std::vector<Expr> subscripts,
                   Expr value) {
  add({.kind = Store,
       .name = tensor.name,
       .operands = std::move(subscripts),
       .value = std::move(value)});
}

void Writer::loop(Expr lower, Expr upper, int64_t step,
                  llvm::function_ref<void(Expr)> body) {
  add({.kind = For,
       .axes = {newAxis(std::move(lower), std::move(upper), step)}},
      [&](Operation &loop) { body(loopVariable(loop.axes[0].name)); });
}

void Writer::loopWhile(Expr condition, Body body) {
  add({.kind = While, .value = std::move(condition)},
      [&](Operation &) { body(); });
}

Writer &Writer::when(Expr condition, Body body) {
  add({.kind = If, .value = std::move(condition)},
      [&](Operation &) { body(); });
  return *this;
}

Writer &Writer::orWhen(Expr condition, Body body) {
  add({.kind = Elif, .value = std::move(condition)},
      [&](Operation &) { body(); });
  return *this;
}

void Writer::otherwise(Body body) {
  add({.kind = Else}, [&](Operation &) { body(); });
}

void Writer::function(std::string name,
                      llvm::function_ref<std::vector<Handle>()> body) {
  add({Function, std::move(name)},
      [&](Operation &function) { setResults(function, body()); });
}

std::vector<Handle> Writer::call(std::string function,
                                 std::vector<Expr> arguments,
                                 llvm::ArrayRef<std::string> results) {
  Operation call{.kind = Call,
                 .name = std::move(function),
                 .operands = std::move(arguments)};
  std::vector<Handle> handles;
  for (const std::string &result : results) {
    call.declared.push_back({result});
    handles.push_back({result});
  }
  add(std::move(call));
  return handles;
}

void Writer::accelerate(Body body) {
  size_t before = top.body.size();
  body();
  for (Operation &operation : llvm::drop_begin(top.body, before))
    operation.place = Place::Accelerator;
}

Module Writer::finish(llvm::ArrayRef<Handle> results) const {
  Module module{{top}};
  setResults(module.top(), results);
  return module;
}

} // namespace bittrue::ast
