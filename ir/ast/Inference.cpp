#include "ir/ast/Inference.h"

#include "support/Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bittrue::ast {
namespace {

using enum Operation::Kind;

bool isIdentifier(llvm::StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

/// Keeps the first problem and goes on with harmless stand-ins, so that no
/// check needs to pass an error up.
class Inference {
public:
  explicit Inference(const TypeRules &rules) : rules(rules) {}

  void inferBlock(Block &block) {
    bool followsIf = false;
    for (Operation &operation : block) {
      require(followsIf || !operation.isBranch(),
              "elif or else does not follow an if");
      followsIf = operation.kind == If || operation.kind == Elif;
      if (hasItsFields(operation))
        infer(operation);
      else
        require(false, "an operation lacks a part that its kind needs");
    }
  }

  std::string problem;

private:
  struct Symbol {
    Declaration declaration;
    bool isWritable = false;
    /// Whether its function made the cells, and so may return them.
    bool isOwned = false;
    const Operation *function = nullptr;
  };

  bool require(bool holds, const llvm::Twine &otherwise) {
    if (!holds && problem.empty())
      problem = otherwise.str();
    return holds;
  }

  static bool hasItsFields(const Operation &operation) {
    auto isOneOf = [&](std::initializer_list<Operation::Kind> kinds) {
      return llvm::is_contained(kinds, operation.kind);
    };
    if (isOneOf({Let, Reduce, Allocate, Table, View, Compute}) &&
        (operation.declared.size() != 1 ||
         operation.declared[0].isTensor() == isOneOf({Let, Reduce})))
      return false;
    if (operation.kind == Reduce && operation.operands.size() != 1)
      return false;
    return isOneOf({Table, View, For, Else, Call, Function}) !=
           static_cast<bool>(operation.value);
  }

  void checkType(const Type &type) {
    bool isValid = type.width >= 1 && type.width <= limits::width &&
                   std::abs(type.fraction) <= static_cast<int>(limits::width);
    if (type.isFloat())
      isValid = type.width == 32 || type.width == 64;
    if (!isValid)
      require(false, toString(type) + " is not a type that programs can have");
  }

  Symbol *find(llvm::StringRef name) {
    for (Symbol &symbol : llvm::reverse(scope))
      if (symbol.declaration.name == name)
        return &symbol;
    return nullptr;
  }

  Symbol lookUp(llvm::StringRef name, bool isTensor) {
    Symbol *symbol = find(name);
    if (require(symbol && !symbol->function &&
                    symbol->declaration.isTensor() == isTensor,
                "no " + llvm::Twine(isTensor ? "tensor" : "variable") +
                    " named '" + name + "' is declared here"))
      return *symbol;
    return {};
  }

  void declare(Symbol symbol, bool isParameter = false) {
    const Declaration &declared = symbol.declaration;
    std::string quoted = "'" + declared.name;
    require(isIdentifier(declared.name), quoted + "' is not a valid name");
    require(!find(declared.name), quoted + "' is declared twice");
    checkType(declared.type);
    int64_t room = limits::elements;
    for (int64_t size : declared.shape)
      if (size != dynamicSize)
        room = size > 0 ? room / size : 0;
    require(room > 0, quoted + "' has no cells or too many");
    require(isParameter || !declared.isDynamic(),
            quoted + "' has a dynamic size, and is no parameter");
    scope.push_back(std::move(symbol));
  }

  Type applyRule(Op op, const Type &left, const Type &right) {
    if (std::optional<Type> type = rules.apply(op, left, right)) {
      checkType(*type);
      return *type;
    }
    require(false, "no type rule covers '" + spelling(op) + "' on " +
                       toString(left) + " and " + toString(right));
    return left;
  }

  void requireWhole(const Expr &expr, const char *role) {
    require(expr->type.isIntegerOrIndex(),
            llvm::Twine(role) + " must be an integer");
  }

  Type inferCell(llvm::StringRef name, llvm::ArrayRef<Expr> subscripts) {
    Declaration tensor = lookUp(name, true).declaration;
    require(tensor.shape.size() == subscripts.size(),
            "'" + name + "' needs one subscript per dimension");
    for (const Expr &subscript : subscripts)
      requireWhole(subscript, "a subscript");
    return tensor.type;
  }

  void checkConstant(const Node &node) {
    checkType(node.type);
    if (!problem.empty())
      return;
    Type range = node.type.isFloat() ? Type::uint(node.type.width) : node.type;
    if (node.value < range.lowest() || node.value > range.highest())
      require(false, node.value.str() + " does not fit " + toString(node.type));
  }

  Type inferBitAccess(const Node &node) {
    Type number = node.operands[0]->type;
    checkType(node.operandType);
    require(number.isInteger(), "only Int and UInt have bits to access");
    require(node.operandType.width <= number.width,
            "a slice is wider than its number");
    requireWhole(node.operands[1], "a bit's position");
    return node.operands.size() == 3 ? number : node.operandType;
  }

  /// The type of a node whose operands have theirs.
  Type inferNode(Node &node) {
    const std::vector<Expr> &operands = node.operands;
    switch (node.op) {
    case Op::Constant:
      checkConstant(node);
      return node.type;
    case Op::Cast:
      checkType(node.type);
      return node.type;
    case Op::Variable:
      return lookUp(node.name, false).declaration.type;
    case Op::Load:
      return inferCell(node.name, operands);
    case Op::Size:
      require(node.value >= 0 &&
                  node.value < lookUp(node.name, true).declaration.shape.size(),
              "'" + node.name + "' has no such dimension");
      return Type::index();
    case Op::Invert:
    case Op::Reverse:
      require(operands[0]->type.isInteger(),
              "'" + spelling(node.op) + "' needs an Int or a UInt");
      [[fallthrough]];
    case Op::Neg:
      return node.operandType = operands[0]->type;
    case Op::Not:
    case Op::LogicalAnd:
    case Op::LogicalOr:
      for (const Expr &operand : operands)
        requireWhole(operand, "a condition");
      return Type::boolean();
    case Op::Select:
      requireWhole(operands[0], "a condition");
      return node.operandType =
                 applyRule(node.op, operands[1]->type, operands[2]->type);
    default:
      if (isMath(node.op)) {
        require(operands[0]->type.isFloat(),
                "'" + spelling(node.op) + "' needs a Float");
        return node.operandType = operands[0]->type;
      }
      if (isBitAccess(node.op))
        return inferBitAccess(node);
      node.operandType =
          applyRule(node.op, operands[0]->type, operands[1]->type);
      return isComparison(node.op) ? Type::boolean() : node.operandType;
    }
  }

  void infer(Expr &expr) {
    Node node = *expr;
    for (Expr &operand : node.operands)
      infer(operand);
    node.type = inferNode(node);
    expr = Expr(std::move(node));
  }

  void checkTable(const Operation &table) {
    const Declaration &declared = table.declared[0];
    require(std::ssize(table.operands) == declared.size() &&
                llvm::all_of(
                    table.operands,
                    [](const Expr &cell) { return cell->op == Op::Constant; }),
            "the table '" + declared.name + "' needs one constant per cell");
  }

  /// A view takes its type from its base, so that a scheme retypes both.
  bool inferView(Operation &view) {
    Symbol base = lookUp(view.name, true);
    const Shape &outer = base.declaration.shape;
    Declaration &declared = view.declared[0];
    declared.type = base.declaration.type;
    declared.isView = true;
    if (!require(!base.declaration.isDynamic() && !declared.isDynamic(),
                 "the view '" + declared.name + "' needs static sizes"))
      return false;
    bool fits = view.strides.empty()
                    ? !base.declaration.isView && outer.size() > 1 &&
                          declared.shape == Shape{base.declaration.size()}
                    : view.strides.size() == outer.size() &&
                          declared.shape.size() == outer.size();
    for (auto [stride, size, limit] :
         llvm::zip(view.strides, declared.shape, outer))
      fits = fits && stride.offset >= 0 && stride.offset < limit &&
             stride.step >= 1 &&
             size - 1 <= (limit - 1 - stride.offset) / stride.step;
    require(fits, "the view '" + declared.name + "' does not fit its base");
    return base.isWritable;
  }

  void inferArgument(Expr &argument, const Declaration &parameter) {
    if (!parameter.isTensor())
      return infer(argument);
    Declaration given = lookUp(argument->name, true).declaration;
    require(argument->op == Op::Variable && given.type == parameter.type &&
                given.shape == parameter.shape &&
                (parameter.isView || !given.isView),
            "'" + given.name + "' does not match the parameter '" +
                parameter.name + "'");
    argument =
        Expr({.op = Op::Variable, .type = given.type, .name = given.name});
  }

  void inferCall(Operation &call) {
    Symbol *symbol = find(call.name);
    const Operation *callee = symbol ? symbol->function : nullptr;
    if (!require(callee,
                 "no function named '" + call.name + "' is declared here") ||
        !require(callee->parameters.size() == call.operands.size() &&
                     callee->results.size() == call.declared.size(),
                 "a call of '" + call.name +
                     "' has the wrong number of arguments or results"))
      return;
    for (auto [argument, parameter] :
         llvm::zip(call.operands, callee->parameters))
      inferArgument(argument, parameter);
    for (auto [declared, result] : llvm::zip(call.declared, callee->results)) {
      declared = {declared.name, result.type, result.shape};
      declare({declared, true, true});
    }
  }

  void inferFunction(Operation &function) {
    std::vector<Symbol> outer = scope;
    for (Symbol &symbol : scope) {
      symbol.isWritable &= symbol.declaration.isTensor();
      symbol.isOwned = false;
    }
    for (const Declaration &parameter : function.parameters)
      declare({parameter, parameter.isTensor()}, /*isParameter=*/true);
    inferBlock(function.body);
    for (Declaration &result : function.results) {
      Symbol *symbol = find(result.name);
      if (!require(symbol && !symbol->function &&
                       (symbol->isOwned || !symbol->declaration.isTensor()),
                   "'" + function.name + "' returns '" + result.name +
                       "', which is neither a variable nor a tensor that it "
                       "makes"))
        continue;
      result = symbol->declaration;
      symbol->isOwned = false;
    }
    scope = std::move(outer);
    require(functions.insert({function.name, true}).second,
            "there are two functions named '" + function.name + "'");
    declare({{function.name}, false, false, &function});
  }

  void inferAxes(Operation &operation) {
    if (operation.kind == Compute) {
      const Shape &shape = operation.declared[0].shape;
      require(operation.axes.size() == shape.size(),
              "a compute needs one axis per dimension");
      for (auto [axis, size] : llvm::zip(operation.axes, shape))
        axis = {axis.name, indexConstant(0), indexConstant(size)};
    }
    for (Axis &axis : operation.axes) {
      for (Expr *bound : {&axis.lower, &axis.upper}) {
        infer(*bound);
        requireWhole(*bound, "a loop's bound");
      }
      require(axis.step > 0, "a loop's step must be positive");
      declare({{axis.name, Type::index()}});
    }
  }

  /// The axes, the body and the value, which have a scope of their own.
  void inferInside(Operation &operation) {
    size_t outer = scope.size();
    bool isCondition = llvm::is_contained({While, If, Elif}, operation.kind);
    if (isCondition) {
      infer(operation.value);
      requireWhole(operation.value, "a condition");
    }
    inferAxes(operation);
    if (operation.kind == Reduce)
      declare({operation.declared[0]});
    inferBlock(operation.body);
    if (operation.value && !isCondition)
      infer(operation.value);
    scope.resize(outer);
  }

  void infer(Operation &operation) {
    if (operation.kind == Function)
      return inferFunction(operation);
    if (operation.kind == Call)
      return inferCall(operation);
    if (operation.kind == View) {
      bool isWritable = inferView(operation);
      return declare({operation.declared[0], isWritable});
    }
    for (Expr &operand : operation.operands)
      infer(operand);
    inferInside(operation);
    if (operation.kind == Store)
      inferCell(operation.name, operation.operands);
    if (operation.kind == Store || operation.kind == Assign)
      require(lookUp(operation.name, operation.kind == Store).isWritable,
              "'" + operation.name + "' cannot be changed here");
    bool isTable = operation.kind == Table;
    for (const Declaration &declared : operation.declared)
      declare({declared, !isTable || operation.isKept, !isTable});
    if (isTable && problem.empty())
      checkTable(operation);
  }

  const TypeRules &rules;
  std::vector<Symbol> scope;
  llvm::StringMap<bool> functions;
};

} // namespace

llvm::Expected<Module> inferTypes(Module module) {
  if (module.functions.empty() ||
      llvm::any_of(module.functions,
                   [](const Operation &each) { return each.kind != Function; }))
    return refuse({}, "a module must be one or more functions");
  Inference inference(*module.rules);
  inference.inferBlock(module.functions);
  if (!inference.problem.empty())
    return refuse({}, inference.problem);
  return module;
}

} // namespace bittrue::ast
