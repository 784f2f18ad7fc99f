// Writes a kernel as HLS C++. The Emitter keeps the text, the names and the
// types; what each op becomes stands in the file of its family.
#pragma once

#include "ir/Module.h"
#include "sim/csim/Sources.h"
#include "sim/csim/emit/Buffers.h"
#include "sim/csim/emit/Text.h"

#include "llvm/ADT/SetVector.h"

namespace bittrue::emit {

class Emitter;

/// What to do for each op, by its name.
class OpTable {
public:
  using Handler = std::function<void(Emitter &, mlir::Operation *)>;

  static const OpTable &get();

  void add(llvm::StringRef name, Handler handler) {
    handlers[name] = std::move(handler);
  }
  template <typename Op>
  void add(void (*handler)(Emitter &, Op)) {
    add(Op::getOperationName(), [handler](Emitter &out, mlir::Operation *op) {
      handler(out, llvm::cast<Op>(op));
    });
  }
  /// For ops that need no text, or whose parent writes it.
  void ignore(llvm::ArrayRef<llvm::StringRef> names);

  /// Null for an op that cannot be emitted.
  const Handler *find(mlir::OperationName name) const;

private:
  llvm::StringMap<Handler> handlers;
};

void addIntegerOps(OpTable &table);
void addFloatOps(OpTable &table);
void addFixedOps(OpTable &table);
void addBitOps(OpTable &table);
void addAffineOps(OpTable &table);
void addControlOps(OpTable &table);
void addFunctionOps(OpTable &table);
void addMemoryOps(OpTable &table);
void addViewOps(OpTable &table);
void addLinalgOps(OpTable &table);
void addStreamOps(OpTable &table);

/// How an opcode reads its integer operands.
enum class Reading { Either, Signed, Unsigned };

class Emitter {
public:
  Emitter(llvm::ArrayRef<mlir::func::FuncOp> functions,
          mlir::SymbolTable &symbols);

  llvm::Expected<EmittedKernel> emit();

  //===--- Text -----------------------------------------------------------===//

  /// A statement, with the line of the op that it comes from.
  template <typename... Part>
  void line(llvm::StringRef pattern, const Part &...parts) {
    write(spell(pattern, parts...));
  }
  /// `head {`, and a deeper indent until `close`.
  void open(llvm::StringRef head);
  void close(llvm::StringRef tail = "");
  /// `} head {`.
  void reopen(llvm::StringRef head);
  std::string fresh(llvm::StringRef wish) { return locals.claim(wish); }
  std::string freshGlobal(llvm::StringRef wish) { return claim(globals, wish); }

  /// Loops over a shape, calling `body` with the indices.
  void forEach(llvm::ArrayRef<std::string> sizes,
               llvm::function_ref<void(const Texts &)> body);

  /// Makes the whole emission an Unsupported at the current op. Handlers may
  /// go on regardless.
  void fail(const llvm::Twine &why);

  //===--- Ops ------------------------------------------------------------===//

  void emitOp(mlir::Operation *op);
  /// Emits all but the terminator, and returns the operands of that.
  mlir::ValueRange emitBody(mlir::Block &block);
  /// Emits blocks that branch to one another. `leave` is given each terminator
  /// that has no successor.
  void emitRegion(mlir::Region &region,
                  llvm::function_ref<void(mlir::Operation *)> leave);
  std::string label(mlir::Block *block);

  //===--- Values ---------------------------------------------------------===//

  std::string name(mlir::Value value);
  Texts names(mlir::ValueRange values);
  /// Chooses the name of a value that has none yet.
  std::string nameAs(mlir::Value value, llvm::StringRef wish);
  /// A static size or a value.
  std::string mixed(mlir::OpFoldResult value);

  /// The typed reading of a scalar, or of the elements of a buffer or stream.
  ElementType element(mlir::Value value);
  ElementType element(mlir::Type type, bool isUnsigned);
  std::string elementName(mlir::Value value);
  std::string elementName(mlir::Type type, bool isUnsigned);
  /// The C++ type of a scalar or a stream, or of a view of a buffer.
  std::string type(mlir::Value value);
  std::string type(mlir::Type type, bool isUnsigned);

  /// An integer with a cast to the given sign, where it has the other.
  std::string as(mlir::Value value, bool isSigned);
  /// An integer as an op reads it: in plain MLIR by `opcode`, else by its type.
  std::string read(mlir::Value value, Reading opcode);
  /// The same, but an index too comes as an `ap_int` or an `ap_uint`.
  std::string readWide(mlir::Value value, Reading opcode);
  /// A float in a type that C++ computes in.
  std::string real(mlir::Value value);
  /// `from` as an expression of the very type of `to`.
  std::string convert(mlir::Value from, mlir::Value to);

  void define(mlir::Value value, llvm::StringRef expression);
  /// Defines variables that are assigned later.
  void declare(mlir::ValueRange values);
  /// Defines each of `to` as the matching one of `from`.
  void defineAll(mlir::ValueRange to, mlir::ValueRange from);
  /// Assigns all at once.
  void assign(mlir::ValueRange to, mlir::ValueRange from);

  //===--- Buffers --------------------------------------------------------===//

  /// Defines a buffer with memory of its own.
  void allocate(mlir::Value buffer, mlir::ValueRange dynamicSizes = {});
  std::string cell(mlir::Value buffer, llvm::ArrayRef<std::string> indices);
  Texts sizes(mlir::Value buffer);
  std::string view(mlir::Value buffer);
  /// The name of a function or a global, which is defined on first use.
  std::string symbol(llvm::StringRef name);

  const Signedness signedness;
  mlir::SymbolTable &symbols;
  const Buffers buffers;

  /// What the ops of the function being emitted share.
  struct Frame {
    /// The parameters that take the results; none if C++ returns the result.
    Texts results = {};
    /// The `csim::Dataflow` of a function with concurrent calls.
    std::string dataflow = {};
    /// The buffers and results of the calls that may still be running.
    llvm::DenseSet<mlir::Value> busy = {};
    /// The indices of the innermost `linalg` op.
    Texts linalgIndices = {};
  } frame;

private:
  void write(llvm::StringRef text);
  std::string claim(Names &scope, llvm::StringRef wish);
  void emitFunction(mlir::func::FuncOp function);
  /// Consecutive ops that give only scalars, as a function of their own.
  void emitApart(llvm::ArrayRef<mlir::Operation *> ops);

  llvm::ArrayRef<mlir::func::FuncOp> functions;
  EmittedKernel kernel;
  std::string declarations;
  unsigned depth = 0;
  mlir::Operation *current = nullptr;
  std::optional<std::pair<Location, std::string>> failure;

  Names globals, locals{&globals};
  llvm::StringMap<std::string> symbolNames;
  llvm::DenseMap<mlir::Value, std::string> valueNames;
  llvm::DenseMap<mlir::Block *, std::string> labels;
  llvm::DenseSet<mlir::Value> declared;
};

//===--- What one family offers the others --------------------------------===//

/// `[2][3]`; a buffer without dimensions is an array of one.
std::string extents(llvm::ArrayRef<int64_t> shape);
std::string subscripts(llvm::ArrayRef<std::string> indices);

/// The definition of a `memref.global` or an `allo.stream_global`.
std::string globalDefinition(Emitter &out, mlir::Operation *global,
                             llvm::StringRef name);

/// The head of the function's definition. It fills in `out.frame`.
std::string functionHead(Emitter &out, mlir::func::FuncOp function);
void emitFunctionBody(Emitter &out, mlir::func::FuncOp function);
/// Waits for concurrent calls if `op` needs what they make.
void awaitCalls(Emitter &out, mlir::Operation *op);

Texts applyMap(mlir::AffineMap map, llvm::ArrayRef<std::string> operands);

void openLoop(Emitter &out, llvm::StringRef index, llvm::StringRef lower,
              llvm::StringRef upper, llvm::StringRef step);
/// For an op with a `then` and an `else` region.
void emitBranches(Emitter &out, mlir::Operation *op, llvm::StringRef condition);

/// What the op of this name makes of the operands, as an expression for
/// `result`. Empty if it is not a simple op of that family.
std::string integerExpression(Emitter &out, llvm::StringRef name,
                              mlir::ValueRange operands, mlir::Value result);
std::string floatExpression(Emitter &out, llvm::StringRef name,
                            mlir::ValueRange operands);
/// The same for a step of a reduction, by the name of its `AtomicRMWKind`.
std::string reduction(Emitter &out, llvm::StringRef kind, mlir::Value sum,
                      mlir::Value term);

std::string literal(Emitter &out, const ElementType &type,
                    mlir::Attribute value);

/// `lhs < rhs` and the like, by a predicate's name: `eq`, `slt`, `uge`.
std::string comparison(llvm::StringRef predicate, llvm::StringRef lhs,
                       llvm::StringRef rhs);

/// A shift amount that cannot trap.
std::string shiftAmount(Emitter &out, mlir::Value amount, mlir::Value shifted);

} // namespace bittrue::emit
