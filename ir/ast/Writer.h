// Writing a program in C++, operation by operation. Nothing is checked here:
// whatever takes the module infers its types and refuses what is wrong.
#pragma once

#include "ir/ast/Ast.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace bittrue::ast {

/// A tensor or a variable that has been declared.
struct Handle {
  std::string name;

  /// Loads a cell: `a(i, j)`.
  template <class... Subscripts>
  Expr operator()(Subscripts... at) const {
    return load(name, {Expr(at)...});
  }
  Expr size(unsigned dimension) const { return tensorSize(name, dimension); }
  /// Reads a variable, or passes a tensor to a call.
  operator Expr() const { return variable(name); }
};

class Writer {
public:
  using Body = llvm::function_ref<void()>;
  /// Given the loop variables, writes any operations and returns the value.
  using Formula = llvm::function_ref<Expr(llvm::ArrayRef<Expr>)>;

  explicit Writer(std::string name = "top");

  /// A parameter of the function being written; without a shape, a scalar.
  Handle placeholder(std::string name, Type type, Shape shape = {});

  Handle let(std::string name, Type type, Expr value);
  Handle allocate(std::string name, Type type, Shape shape, Expr value = 0);
  Handle table(std::string name, Type type, llvm::ArrayRef<Integer> cells);
  /// A table that may be written, and keeps its cells from call to call.
  Handle state(std::string name, Type type, llvm::ArrayRef<Integer> cells);
  Handle view(std::string name, const Handle &base, Shape shape,
              std::vector<Stride> strides);
  Handle compute(std::string name, Type type, Shape shape, Formula cell);
  /// Combines `initial` and the `term` at each point of `extents` by `op`.
  Handle reduce(std::string name, Type type, Op op, Expr initial,
                const Shape &extents, Formula term);

  void assign(const Handle &variable, Expr value);
  void store(const Handle &tensor, std::vector<Expr> subscripts, Expr value);

  void loop(Expr lower, Expr upper, int64_t step,
            llvm::function_ref<void(Expr)> body);
  void loopWhile(Expr condition, Body body);
  /// `w.when(a, ...).orWhen(b, ...).otherwise(...)` is if, elif and else.
  Writer &when(Expr condition, Body body);
  Writer &orWhen(Expr condition, Body body);
  void otherwise(Body body);

  /// A local function. `body` declares its placeholders and returns its
  /// results.
  void function(std::string name,
                llvm::function_ref<std::vector<Handle>()> body);
  /// Declares the results under the given names.
  std::vector<Handle> call(std::string function, std::vector<Expr> arguments,
                           llvm::ArrayRef<std::string> results = {});

  /// Places what `body` writes on the accelerator.
  void accelerate(Body body);

  /// The module whose top function returns `results`.
  Module finish(llvm::ArrayRef<Handle> results = {}) const;

private:
  Handle add(Operation operation);
  /// Adds the operation, with what `body` writes inside it.
  Handle add(Operation operation, llvm::function_ref<void(Operation &)> body);
  Axis newAxis(Expr lower, Expr upper, int64_t step = 1);
  /// Gives the operation an axis for each extent, and returns their variables.
  std::vector<Expr> addAxes(Operation &operation, const Shape &extents);

  Operation top;
  /// The operations whose bodies are being written, the outermost first.
  std::vector<Operation *> open;
  unsigned axisCount = 0;
};

} // namespace bittrue::ast
