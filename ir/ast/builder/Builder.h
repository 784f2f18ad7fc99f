// The IR builder proper. Each family of its methods has a file in this folder.
#pragma once

#include "ir/ast/builder/Emitter.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"

namespace bittrue::ast {

class Builder : public Emitter {
public:
  using Emitter::Emitter;

  std::string buildModule(const Module &module);

private:
  /// What a name of the source stands for at this point of the IR.
  struct Binding {
    enum class Affine { No, Dimension, Symbol };

    Declaration declaration;
    /// The current value of a variable, or a memref.
    std::string name;
    /// Empty for a variable that is an SSA value.
    std::string memrefType = {};
    Affine affine = Affine::No;
    /// Where the cells of a static memref lie in their allocation.
    int64_t offset = 0;
    Shape steps = {};
  };

  /// The operands of an affine map, gathered while its results are printed.
  struct AffineOperands {
    std::vector<std::string> dimensions, symbols;

    /// `(d0)[s0]`, and `(%1)[%2]`.
    std::string formal() const;
    std::string actual() const;
  };

  /// The variables that a loop or an if hands on as SSA values.
  using Carried = std::vector<std::string>;

  // Expressions.cpp
  Value build(const Expr &expr);
  Value build(const Expr &expr, const Type &type);
  Value buildIndex(const Expr &expr);
  Value buildUnary(const Node &node);
  Value buildBinary(const Node &node);
  Value buildBitAccess(const Node &node);
  Value expandBitAccess(const Node &node, const Value &number);

  // Affine.cpp
  bool isAffine(const Expr &expr) const;
  bool isAffineBound(const Expr &bound, Op combiner) const;
  /// With `operands`, in terms of `d0` and `s0`; without, of SSA values.
  std::string affineText(const Expr &expr, AffineOperands *operands);
  std::string affineBound(const Expr &bound, Op combiner);
  std::optional<Value> buildAffineValue(const Expr &expr);
  /// The set and operands of an `affine.if`, if the condition is one.
  std::optional<std::string> affineCondition(const Expr &condition);

  // Memory.cpp
  std::string memrefType(const Declaration &declaration,
                         const std::string &layout = "");
  std::string portType(const Declaration &port);
  Binding bindingOf(const Declaration &declaration, std::string name);
  const Binding &allocate(const Declaration &declaration);
  /// The dialect that can make the access, and `%memref[subscripts]`.
  std::pair<const char *, std::string> access(const Binding &memref,
                                              llvm::ArrayRef<Expr> subscripts);
  Value load(llvm::StringRef name, llvm::ArrayRef<Expr> subscripts);
  void store(llvm::StringRef name, llvm::ArrayRef<Expr> subscripts,
             const Value &value);
  void fill(const Binding &memref, const Value &value);
  void declareVariable(const Declaration &declaration, const Value &value,
                       bool changes);
  void buildLet(const Operation &let);
  void buildAllocate(const Operation &operation);
  void buildTable(const Operation &table);
  void buildView(const Operation &view);
  std::string passTensor(const Binding &given, const Declaration &parameter);

  // Control.cpp
  Carried carriedBy(llvm::ArrayRef<Operation> operations) const;
  std::string typesOf(const Carried &carried);
  std::string valuesOf(const Carried &carried);
  /// Gives each variable a new SSA name, and lists them.
  std::string rename(const Carried &carried, bool withOldValues = false);
  /// `%a, %b = `, with the names that `adopt` later gives to the variables.
  std::string newResults(const Carried &carried,
                         std::vector<std::string> &names);
  void adopt(const Carried &carried, llvm::ArrayRef<std::string> names);
  void yield(llvm::StringRef op, const Carried &carried);
  void buildLoops(llvm::ArrayRef<Axis> axes, LoopStyle style,
                  const Carried &carried, llvm::function_ref<void()> body);
  void buildCompute(const Operation &compute);
  void buildCell(const Operation &compute);
  void buildReduce(const Operation &reduce);
  void buildWhile(const Operation &loop);
  void buildIf(llvm::ArrayRef<Operation> branches);

  // Structured.cpp
  bool buildParallel(const Operation &compute);
  bool buildLinalg(const Operation &compute);
  bool buildNamedLinalg(const Operation &compute, const Operation *reduce);
  void buildGeneric(const Operation &compute, const Operation *reduce);

  // Builder.cpp
  void buildBlock(llvm::ArrayRef<Operation> block);
  void buildOperation(const Operation &operation);
  void buildCall(const Operation &call);
  std::string resultTypes(llvm::ArrayRef<Declaration> results);
  std::string buildFunction(const Operation &function);

  llvm::StringMap<Binding> bindings;
  llvm::StringMap<const Operation *> functions;
  /// The names that the function assigns to anywhere.
  llvm::StringSet<> assigned;
  /// The loads that a linalg body gets as its arguments.
  llvm::DenseMap<const Node *, Value> operandsOfGeneric;
  std::string functionName, globals;
  unsigned globalCount = 0;
  /// How many regions of the function are open.
  unsigned regionDepth = 0;
  /// Whether the innermost loop asks for affine ops.
  bool prefersAffine = true;
};

} // namespace bittrue::ast
