// Compiles MLIR functions to a Program, op by op and as they were parsed: no
// pass and no folder runs first. The meaning of an op is its rule, in the file
// of its dialect.
#pragma once

#include "interp/compile/Array.h"
#include "interp/compile/Observer.h"
#include "interp/compile/Sharing.h"
#include "ir/Signedness.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/AffineMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace bittrue::interp {

class Compiler;

/// What to emit for each kind of op.
class Rules {
public:
  using Rule = std::function<void(Compiler &, mlir::Operation *)>;
  static const Rules &all();

  /// `rule(compiler, op)` defines the results of each of `Ops`.
  template <class... Ops>
  void add(auto rule) {
    ((table[Ops::getOperationName()] =
          [rule](Compiler &compiler, mlir::Operation *op) {
            rule(compiler, llvm::cast<Ops>(op));
          }),
     ...);
  }
  /// The same for a rule on scalars, which is applied to each element of the
  /// ops' vectors. Ops with the trait `Elementwise` get that unasked.
  template <class... Ops>
  void addElementwise(auto rule) {
    add<Ops...>(rule);
    (elementwise.insert(Ops::getOperationName()), ...);
  }
  void addElementwise(const std::string &name, Rule rule) {
    table[name] = std::move(rule);
    elementwise.insert(name);
  }
  /// Ops that have no effect, or that their parent's rule deals with.
  template <class... Ops>
  void addEmpty() {
    add<Ops...>([](Compiler &, mlir::Operation *) {});
  }
  const Rule *find(mlir::Operation *op) const;
  bool isElementwise(mlir::Operation *op) const;
  std::vector<llvm::StringRef> names() const;

private:
  llvm::StringMap<Rule> table;
  llvm::StringSet<> elementwise;
};

/// What the compilers of a program's functions share.
struct Unit {
  Unit(mlir::ModuleOp module, unsigned lanes, Observer *observer);

  /// The function's index in the program; it is compiled on first use.
  size_t function(mlir::FunctionOpInterface op, mlir::Operation *user);
  void reject(mlir::Operation *op, const llvm::Twine &why);

  Program program;
  mlir::SymbolTable symbols;
  Signedness signedness;
  Sharing sharing;
  /// May be null.
  Observer *observer;
  /// Set if the program is to carry error bounds.
  const Leeway *leeway = nullptr;
  /// Indices of functions and globals, and the numbers of global streams.
  llvm::DenseMap<mlir::Operation *, size_t> indices;
  /// The functions that use streams, themselves or through calls.
  llvm::DenseSet<mlir::Operation *> streamUsers;
  bool hasMemoryStreams = false;
  /// Whether loops are compiled as Strips.h tells, where they can be.
  bool wantsStrips = false;
  /// The first thing that cannot be run. Compiling goes on, to no effect.
  std::optional<Note> rejection;
  /// The kernel's function, and how deep in its calls the compiler is.
  mlir::Operation *outermost = nullptr;
  unsigned nesting = 0;
};

/// Compiles one function.
class Compiler {
public:
  Compiler(Unit &unit, mlir::Operation *function);

  Unit &unit;
  Builder builder;

  /// The register of a number, a struct or a stream.
  Reg scalar(mlir::Value value);
  Regs scalars(mlir::ValueRange values);
  Regs indices(llvm::ArrayRef<mlir::OpFoldResult> indices);
  /// The sizes of `type`, with `dynamic` for those that it leaves open, and
  /// then those of its elements if they are vectors.
  Regs sizes(mlir::ShapedType type, mlir::ValueRange dynamic);
  Array array(mlir::Value value);
  void define(mlir::Value value, Reg reg);
  void define(mlir::Value value, Array array);
  /// The registers of a pointer or an aggregate, as Aggregates.h orders them.
  Regs parts(mlir::Value value);
  void defineParts(mlir::Value value, Regs parts);
  /// Whether the value is defined, as one number.
  bool isNumber(mlir::Value value) const;
  bool hasRegister(mlir::Value value) const {
    return registers.contains(value);
  }
  /// Gives `value` whatever `source` has.
  void alias(mlir::Value value, mlir::Value source);

  // A vector is an Array of constant sizes with a cell, and so a Poison, for
  // each element. Rules loop over it, so its size costs no time to compile.
  // Nothing writes to it once it is defined, and it may be any strided window
  // on another, as a broadcast or a transpose is. Each execution of an op uses
  // the same buffer again, so `flatten` hands on a copy. A memref or a tensor
  // of vectors has their axes after its own, and strides that count numbers.

  /// Defines `value` as a new row-major vector, and gives it to be filled.
  Array defineVector(mlir::Value value);
  /// Applies a rule for scalars to each element of the op's tensors or vectors.
  void compileElementwise(mlir::Operation *op, const Rules::Rule &rule);

  /// Says that no other tensor shares the buffer of `value`.
  void defineOwned(mlir::Value value, Array array);
  /// The tensor in a buffer that the user may overwrite: its own if nothing
  /// else will read that, else a copy.
  Array take(mlir::OpOperand &tensor);
  /// Says that bufferization may keep `tensor` in `home`. That is a `writable`
  /// memref or, if it is watched, what the iterations of a loop share. A clone
  /// of a memref has its source for a home.
  void setHome(mlir::Value tensor, Array home);
  /// Accounts for what `op` would do to the homes of its operands.
  void followHomes(mlir::Operation *op);
  /// The register that stands for the allocation scope around `op`.
  Reg scopeAround(mlir::Operation *op);

  // Values cross calls, branches and iterations as flat lists of registers.

  Regs declare(mlir::TypeRange types);
  Regs flatten(mlir::ValueRange values);
  void flatten(const Array &array, mlir::Type type, Regs &regs);
  Array unflatten(mlir::Type type, llvm::ArrayRef<Reg> &regs);
  void bind(mlir::ValueRange values, llvm::ArrayRef<Reg> regs);
  /// `control`, made uniform if it decides on arrays, which lanes must share.
  Reg deciding(mlir::TypeRange types, Reg control);

  /// Runs `body`, whose findings name `op`.
  void describing(mlir::Operation *op, Builder::Body body);
  /// Compiles all but the terminator, which it returns.
  mlir::Operation *compileBlock(mlir::Block &block);
  /// Compiles blocks that branch to one another. `exit` is called for each
  /// terminator that leaves the region.
  void compileRegion(mlir::Region &region,
                     llvm::function_ref<void(mlir::Operation *)> exit);
  /// Compiles a region that yields into `results`, which come from `declare`.
  void compileInto(mlir::Region &region, llvm::ArrayRef<Reg> results);
  /// A counted loop whose body takes the counter and then the carried values.
  void compileLoop(mlir::Operation *loop, Reg lower, Reg upper, Reg stride,
                   llvm::MutableArrayRef<mlir::OpOperand> inits,
                   bool isSigned = true);

  /// A result that overflows is poison.
  llvm::SmallVector<Sum, 4> apply(mlir::AffineMap map,
                                  llvm::ArrayRef<Reg> operands);

  /// Starts a call of a dataflow function's without waiting for it.
  void spawn(mlir::func::CallOp call, size_t function);
  /// Waits for those calls.
  void join();

private:
  void compileOp(mlir::Operation *op);
  void leaveScope(mlir::Operation *terminator);
  Regs carry(llvm::MutableArrayRef<mlir::OpOperand> operands);
  void bindCarried(mlir::ValueRange values, llvm::ArrayRef<Reg> regs);

  mlir::Operation *current;
  llvm::DenseMap<mlir::Value, Reg> registers;
  llvm::DenseMap<mlir::Value, std::vector<Reg>> aggregates;
  /// An Array is too large for a table with empty slots.
  llvm::DenseMap<mlir::Value, std::unique_ptr<Array>> arrays, homes;
  llvm::DenseMap<mlir::Operation *, Reg> scopes;
  llvm::DenseSet<mlir::Value> owned;
  /// The buffers that spawned calls may still be working on.
  llvm::DenseSet<mlir::Value> lent;
  bool hasSpawned = false;
};

/// The type of a value or its elements, which has been checked to have one.
ElementType typeOf(mlir::Value value);
inline unsigned widthOf(mlir::Value value) { return typeOf(value).width; }

/// Whether a row-major buffer can have the type's layout.
bool admitsRowMajor(mlir::MemRefType type);

/// Whether the function, and what it holds, has only ops and types that have
/// a meaning here. If not, the unit is told why.
bool checkSupport(Unit &unit, mlir::FunctionOpInterface function);

/// The elements of a constant, each cut or extended to `type`.
std::optional<Tensor> readElements(mlir::Attribute attribute, ElementType type);

} // namespace bittrue::interp
