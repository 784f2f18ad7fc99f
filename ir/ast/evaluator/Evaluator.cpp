#include "ir/ast/Evaluator.h"

#include "ir/ast/Inference.h"
#include "ir/ast/evaluator/Expressions.h"
#include "support/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue::ast {

using enum Operation::Kind;

static constexpr char outOfTrips[] = "its loops run for too long";

class Evaluator::Machine : ExpressionCompiler {
public:
  Machine(Module typed, Observer observer)
      : ExpressionCompiler(std::move(observer)), module(std::move(typed)) {
    compileBlock(module.functions);
    top = &routines[module.top().name];
    for (Slot *parameter : top->parameters) {
      if (!parameter->declaration.isDynamic())
        parameter->allocate();
      domains.emplace_back(parameter->declaration.type);
    }
  }

  llvm::Expected<Evaluation> run(std::vector<Cells> arguments, uint64_t trips,
                                 llvm::ArrayRef<Shape> shapes, bool goesOn) {
    if (arguments.size() != top->parameters.size())
      return refuse({}, "the program takes " +
                            llvm::Twine(top->parameters.size()) + " arguments");
    if (llvm::Error error = takeShapes(shapes))
      return error;
    for (auto [cells, parameter, domain] :
         llvm::zip(arguments, top->parameters, domains)) {
      if (cells.size() != parameter->storage.size())
        return refuse({}, "'" + parameter->declaration.name + "' has " +
                              llvm::Twine(parameter->storage.size()) +
                              " cells");
      for (auto [cell, given] : llvm::zip(parameter->storage, cells))
        domain.wrap(cell = given);
    }
    trouble = nullptr;
    tripsLeft = trips;
    if (!std::exchange(hasRun, true) || !goesOn)
      for (const Action &reset : resets)
        reset();
    top->body();
    if (trouble)
      return Evaluation{trouble == outOfTrips ? Evaluation::Status::OverBudget
                                              : Evaluation::Status::Undefined,
                        {},
                        trouble};
    Evaluation evaluation;
    for (Slot *result : top->results)
      evaluation.outputs.push_back(result->storage);
    for (auto [cells, parameter] : llvm::zip(arguments, top->parameters))
      if (parameter->declaration.isTensor())
        evaluation.outputs.push_back(std::move(cells = parameter->storage));
    return evaluation;
  }

  const Module module;

private:
  using Action = std::function<void()>;

  struct Routine {
    std::vector<Slot *> parameters, results;
    Action body;
  };

  llvm::Error takeShapes(llvm::ArrayRef<Shape> shapes) {
    auto fits = [](int64_t wanted, int64_t given) {
      return given >= 0 && (wanted == dynamicSize || wanted == given);
    };
    for (auto [index, declared, parameter] :
         llvm::enumerate(module.top().parameters, top->parameters)) {
      if (!declared.isDynamic())
        continue;
      if (index >= shapes.size() ||
          !llvm::equal(declared.shape, shapes[index], fits) ||
          llvm::product_of(shapes[index], 1.0) > limits::elements)
        return refuse({}, "'" + declared.name + "' needs a shape that fits it");
      parameter->declaration.shape = shapes[index];
      parameter->allocate();
    }
    return llvm::Error::success();
  }

  Slot &declareWithCells(const Declaration &declaration) {
    Slot &home = declare(declaration);
    home.allocate();
    return home;
  }

  bool mayGoOn() {
    if (tripsLeft == 0)
      report(outOfTrips);
    else
      --tripsLeft;
    return !trouble;
  }

  /// Runs what `compileInside` makes at each point of the axes.
  Action compileLoops(llvm::ArrayRef<Axis> axes,
                      llvm::function_ref<Action()> compileInside) {
    if (axes.empty())
      return compileInside();
    const Axis &axis = axes.front();
    Compiled lower = compile(axis.lower, Type::index());
    Compiled upper = compile(axis.upper, Type::index());
    Integer *counter = declareWithCells({axis.name, Type::index()}).first;
    return [this, lower = std::move(lower), upper = std::move(upper), counter,
            step = axis.step,
            inside = compileLoops(axes.drop_front(), compileInside)] {
      auto end = upper().convert_to<int64_t>();
      for (__int128 at = lower().convert_to<int64_t>(); at < end && mayGoOn();
           at += step) {
        *counter = static_cast<int64_t>(at);
        inside();
      }
    };
  }

  /// Let and Allocate.
  Action compileFill(const Operation &operation) {
    Compiled value = compile(operation.value, operation.declared[0].type);
    return [value = std::move(value),
            &home = declareWithCells(operation.declared[0])] {
      llvm::fill(home.storage, value());
    };
  }

  Action compileAssign(const Operation &assign) {
    Slot &home = slot(assign.name);
    return [value = compile(assign.value, home.declaration.type),
            cell = home.first] { *cell = value(); };
  }

  Action compileStore(const Operation &store) {
    Slot &home = slot(store.name);
    return [this, &home, value = compile(store.value, home.declaration.type),
            cell = compileCell(store.name, store.operands)] {
      if (home.isReadOnly)
        return report("a table is written to");
      const Integer &number = value();
      cell() = number;
    };
  }

  Action compileTable(const Operation &table) {
    Slot &home = declareWithCells(table.declared[0]);
    home.isReadOnly = !table.isKept;
    std::vector<Compiled> cells;
    for (const Expr &cell : table.operands)
      cells.push_back(compile(cell, home.declaration.type));
    Action fill = [&home, cells = std::move(cells)] {
      for (auto [cell, value] : llvm::zip(home.storage, cells))
        cell = value();
    };
    if (!table.isKept)
      return fill;
    resets.push_back(std::move(fill));
    return [] {};
  }

  Action compileView(const Operation &view) {
    return [&view, &base = slot(view.name), &home = declare(view.declared[0])] {
      home.alias(base);
      if (view.strides.empty())
        home.steps = {1};
      for (auto [step, stride] : llvm::zip(home.steps, view.strides)) {
        home.first += stride.offset * step;
        step *= stride.step;
      }
    };
  }

  Action compileCompute(const Operation &compute) {
    auto cursor = std::make_shared<Integer *>();
    Action loops = compileLoops(compute.axes, [&]() -> Action {
      return [cursor, body = compileBlock(compute.body),
              value = compile(compute.value, compute.declared[0].type)] {
        body();
        *(*cursor)++ = value();
      };
    });
    return [cursor, loops = std::move(loops),
            &home = declareWithCells(compute.declared[0])] {
      *cursor = home.first;
      loops();
    };
  }

  Action compileReduce(const Operation &reduce) {
    const Type &type = reduce.declared[0].type;
    Compiled initial = compile(reduce.operands[0], type);
    Integer *total = declareWithCells(reduce.declared[0]).first;
    Action loops = compileLoops(reduce.axes, [&]() -> Action {
      return [total, body = compileBlock(reduce.body),
              value = compile(reduce.value, type)] {
        body();
        *total = value();
      };
    });
    return [total, initial = std::move(initial), loops = std::move(loops)] {
      *total = initial();
      loops();
    };
  }

  Action compileWhile(const Operation &loop) {
    return [this, condition = compile(loop.value),
            body = compileBlock(loop.body)] {
      while (!condition().is_zero() && mayGoOn())
        body();
    };
  }

  /// An If with its Elifs and its Else.
  Action compileBranches(llvm::ArrayRef<Operation> chain) {
    std::vector<std::pair<Compiled, Action>> branches;
    for (const Operation &branch : chain) {
      Compiled condition = branch.value ? compile(branch.value) : nullptr;
      branches.emplace_back(std::move(condition), compileBlock(branch.body));
    }
    return [branches = std::move(branches)] {
      for (const auto &[condition, body] : branches)
        if (!condition || !condition().is_zero())
          return body();
    };
  }

  Action compileCall(const Operation &call) {
    const Routine &callee = routines[call.name];
    std::vector<Action> steps;
    for (auto [argument, parameter] :
         llvm::zip(call.operands, callee.parameters)) {
      if (parameter->declaration.isTensor())
        steps.emplace_back([parameter, &given = slot(argument->name)] {
          parameter->alias(given);
          parameter->declaration.shape = given.declaration.shape;
        });
      else
        steps.emplace_back(
            [parameter,
             value = compile(argument, parameter->declaration.type)] {
              *parameter->first = value();
            });
    }
    steps.emplace_back([&callee] { callee.body(); });
    for (auto [declared, result] : llvm::zip(call.declared, callee.results))
      steps.emplace_back([result, &home = declareWithCells(declared)] {
        llvm::copy(result->storage, home.first);
      });
    return inOrder(std::move(steps));
  }

  Action compileFunction(const Operation &function) {
    Routine &routine = routines[function.name];
    for (const Declaration &parameter : function.parameters)
      routine.parameters.push_back(parameter.isTensor()
                                       ? &declare(parameter)
                                       : &declareWithCells(parameter));
    routine.body = compileBlock(function.body);
    for (const Declaration &result : function.results)
      routine.results.push_back(&slot(result.name));
    return [] {};
  }

  /// One operation, with the branches that continue it.
  Action compileGroup(llvm::ArrayRef<Operation> group) {
    const Operation &operation = group.front();
    switch (operation.kind) {
    case Let:
    case Allocate:
      return compileFill(operation);
    case Assign:
      return compileAssign(operation);
    case Table:
      return compileTable(operation);
    case View:
      return compileView(operation);
    case Store:
      return compileStore(operation);
    case Compute:
      return compileCompute(operation);
    case Reduce:
      return compileReduce(operation);
    case For:
      return compileLoops(operation.axes,
                          [&] { return compileBlock(operation.body); });
    case While:
      return compileWhile(operation);
    case Call:
      return compileCall(operation);
    case Function:
      return compileFunction(operation);
    default:
      return compileBranches(group);
    }
  }

  static Action inOrder(std::vector<Action> steps) {
    if (steps.size() == 1)
      return std::move(steps.front());
    return [steps = std::move(steps)] {
      for (const Action &step : steps)
        step();
    };
  }

  Action compileBlock(llvm::ArrayRef<Operation> block) {
    std::vector<Action> steps;
    while (!block.empty()) {
      size_t length = 1;
      while (length < block.size() && block[length].isBranch())
        ++length;
      steps.push_back(compileGroup(block.take_front(length)));
      block = block.drop_front(length);
    }
    return inOrder(std::move(steps));
  }

  llvm::StringMap<Routine> routines;
  const Routine *top = nullptr;
  /// Of the top function's parameters.
  std::vector<Domain> domains;
  /// They fill the tables that are kept.
  std::vector<Action> resets;
  bool hasRun = false;
  uint64_t tripsLeft = 0;
};

llvm::Expected<Evaluator> Evaluator::create(Module module, Observer observer) {
  llvm::Expected<Module> typed = inferTypes(std::move(module));
  if (!typed)
    return typed.takeError();
  return Evaluator(
      std::make_unique<Machine>(std::move(*typed), std::move(observer)));
}

Evaluator::Evaluator(std::unique_ptr<Machine> machine)
    : machine(std::move(machine)) {}
Evaluator::Evaluator(Evaluator &&) noexcept = default;
Evaluator::~Evaluator() = default;

const Module &Evaluator::module() const { return machine->module; }

llvm::Expected<Evaluation> Evaluator::run(std::vector<Cells> arguments,
                                          uint64_t trips,
                                          llvm::ArrayRef<Shape> shapes,
                                          bool goesOn) {
  return machine->run(std::move(arguments), trips, shapes, goesOn);
}

} // namespace bittrue::ast
