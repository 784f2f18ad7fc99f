// Computes whose cells do not depend on one another, as parallel loops and as
// linalg ops. Only plain MLIR has them, since a linalg body has no marks.
#include "ir/ast/Walk.h"
#include "ir/ast/builder/Builder.h"

#include "llvm/Support/SaveAndRestore.h"

#include <map>

namespace bittrue::ast {
namespace {

using enum Operation::Kind;

bool onlyDeclares(const Block &body) {
  return llvm::all_of(body, [](const Operation &operation) {
    return operation.kind == Let ||
           (operation.kind == Reduce && onlyDeclares(operation.body));
  });
}

bool isVariable(const Expr &expr, llvm::StringRef name) {
  return expr->op == Op::Variable && expr->name == name;
}

/// Whether the cell is nothing but `total op term` over a box, in which the
/// order does not matter.
bool isLinalgReduction(const Operation &compute) {
  if (compute.body.size() != 1 || compute.body[0].kind != Reduce)
    return false;
  const Operation &reduce = compute.body[0];
  const Declaration &total = reduce.declared[0];
  const Expr &update = reduce.value;
  unsigned uses = 0;
  forEachExpr(update,
              [&](const Expr &expr) { uses += isVariable(expr, total.name); });
  auto isBox = [](const Axis &axis) {
    return axis.lower->op == Op::Constant && axis.lower->value == 0 &&
           axis.upper->op == Op::Constant && axis.upper->value > 0 &&
           axis.upper->value < INT_MAX && axis.step == 1;
  };
  return isVariable(compute.value, total.name) && reduce.body.empty() &&
         total.type == compute.declared[0].type && total.type.isInteger() &&
         reduce.operands[0]->op == Op::Constant &&
         llvm::all_of(reduce.axes, isBox) && update->type == total.type &&
         llvm::is_contained(
             {Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor},
             update->op) &&
         uses == 1 && isVariable(update->operands[0], total.name);
}

/// The iteration space of a linalg op: the compute's axes, then the reduce's.
class Space {
public:
  Space(const Operation &compute, const Operation *reduce)
      : axes(compute.axes) {
    if (reduce)
      llvm::append_range(axes, reduce->axes);
  }

  int64_t extent(size_t axis) const {
    return axes[axis].upper->value.convert_to<int64_t>();
  }

  std::optional<size_t> axisOf(const Expr &expr) const {
    for (auto [index, axis] : llvm::enumerate(axes))
      if (isVariable(expr, axis.name))
        return index;
    return std::nullopt;
  }

  /// The axis behind each subscript, if each runs through its whole dimension.
  std::optional<Shape> axesOf(const Expr &load, const Shape &shape) const {
    Shape found;
    for (auto [subscript, size] : llvm::zip(load->operands, shape)) {
      std::optional<size_t> axis = axisOf(subscript);
      if (!axis || extent(*axis) != size)
        return std::nullopt;
      found.push_back(*axis);
    }
    return found;
  }

  /// The same as a result of an indexing map, which may also be a constant or
  /// the sliding window `i + k`.
  std::optional<std::string> indexing(const Expr &subscript,
                                      int64_t size) const {
    if (std::optional<size_t> axis = axisOf(subscript))
      return extent(*axis) == size ? std::optional(cat("d", *axis))
                                   : std::nullopt;
    if (subscript->op == Op::Constant && subscript->value == 0 && size == 1)
      return "0";
    if (subscript->op != Op::Add || !subscript->type.isIndex())
      return std::nullopt;
    auto left = axisOf(subscript->operands[0]);
    auto right = axisOf(subscript->operands[1]);
    if (!left || !right || extent(*left) + extent(*right) - 1 > size)
      return std::nullopt;
    return cat("d", *left, " + d", *right);
  }

  std::string map(const std::string &results) const {
    return cat("affine_map<(", firstAxes(axes.size()), ") -> (", results, ")>");
  }

  static std::string firstAxes(size_t count) {
    return commaList(llvm::seq(count), [](size_t at) { return cat("d", at); });
  }

  std::vector<Axis> axes;
};

/// What the body of a `linalg.generic` needs from outside.
class Reads {
public:
  using ShapeOf = std::function<Shape(llvm::StringRef)>;

  Reads(const Space &space, ShapeOf shapeOf)
      : isBounded(space.axes.size()), isCounted(space.axes.size()),
        space(space), shapeOf(std::move(shapeOf)) {}

  void add(const Expr &expr) {
    if (std::optional<size_t> axis = space.axisOf(expr))
      isCounted[*axis] = true;
    if (expr->op != Op::Load || !addOperand(expr))
      for (const Expr &operand : expr->operands)
        add(operand);
  }

  struct Operand {
    const Node *load;
    std::string map;
  };
  /// The loads that indexing maps can express, in the order of their tensors'
  /// names, which need not be that of their use.
  std::multimap<std::string, Operand> operands;
  /// By axis: whether an operand gives its extent, and whether its value is
  /// used.
  std::vector<bool> isBounded, isCounted;

private:
  bool addOperand(const Expr &load) {
    std::vector<std::string> results;
    for (auto [subscript, size] :
         llvm::zip(load->operands, shapeOf(load->name))) {
      std::optional<std::string> result = space.indexing(subscript, size);
      if (!result)
        return false;
      results.push_back(*result);
    }
    for (const Expr &subscript : load->operands)
      if (std::optional<size_t> axis = space.axisOf(subscript))
        isBounded[*axis] = true;
    operands.insert(
        {load->name, {&*load, space.map(llvm::join(results, ", "))}});
    return true;
  }

  const Space &space;
  ShapeOf shapeOf;
};

const char *elementwiseName(Op op, bool isSigned) {
  switch (op) {
  case Op::Add:
    return "add";
  case Op::Sub:
    return "sub";
  case Op::Mul:
    return "mul";
  case Op::Min:
    return isSigned ? "min" : nullptr;
  case Op::Max:
    return isSigned ? "max" : nullptr;
  default:
    return nullptr;
  }
}

/// The op and what follows its operands, given the axes of its inputs.
std::optional<std::pair<std::string, std::string>>
namedOp(const Expr &cell, llvm::ArrayRef<Shape> inputs, size_t rank,
        size_t reductions) {
  auto all = llvm::to_vector<4>(llvm::seq<int64_t>(rank));
  if (reductions != 0) {
    if (reductions != 1 || cell->op != Op::Mul)
      return std::nullopt;
    if (rank == 2 && inputs[0] == Shape{0, 2} && inputs[1] == Shape{2, 1})
      return {{"matmul", ""}};
    if (rank == 1 && inputs[0] == Shape{0, 1} && inputs[1] == Shape{1})
      return {{"matvec", ""}};
    return std::nullopt;
  }
  if (inputs.size() == 2) {
    const char *name = elementwiseName(cell->op, cell->type.isSigned());
    if (!name || inputs[0] != all || inputs[1] != all)
      return std::nullopt;
    return {{name, ""}};
  }
  if (inputs[0] == all)
    return {{"copy", ""}};
  if (rank == 2 && inputs[0] == Shape{1, 0})
    return {{"transpose", " permutation = [1, 0]"}};
  if (rank == 2 && inputs[0].size() == 1)
    return {{"broadcast", cat(" dimensions = [", 1 - inputs[0][0], "]")}};
  return std::nullopt;
}

} // namespace

bool Builder::buildParallel(const Operation &compute) {
  if (!isPlain() || compute.style != LoopStyle::Parallel ||
      !onlyDeclares(compute.body))
    return false;
  auto list = [&](auto valueOf) {
    return cat("(", commaList(compute.axes, valueOf), ")");
  };
  std::string head = "scf.parallel " + list([&](const Axis &axis) {
                       return (bindings[axis.name] = bindingOf(
                                   {axis.name, Type::index()}, newName()))
                           .name;
                     });
  head += " = " + list([&](auto &axis) { return buildIndex(axis.lower).name; });
  head +=
      " to " + list([&](auto &axis) { return buildIndex(axis.upper).name; });
  open(head + " step " + list([&](auto &) { return buildIndex(1).name; }));
  llvm::SaveAndRestore preference(prefersAffine, false);
  llvm::SaveAndRestore inside(regionDepth, regionDepth + 1);
  buildCell(compute);
  close();
  return true;
}

bool Builder::buildLinalg(const Operation &compute) {
  if (!isPlain() || compute.style < LoopStyle::Linalg)
    return false;
  const Declaration &output = compute.declared[0];
  const Operation *reduce = nullptr;
  if (isLinalgReduction(compute)) {
    reduce = &compute.body[0];
    fill(bindings.at(output.name), build(reduce->operands[0], output.type));
  } else if (llvm::any_of(compute.body, [](const Operation &operation) {
               return operation.kind != Let;
             })) {
    return false;
  }
  if (compute.style == LoopStyle::Generic || !buildNamedLinalg(compute, reduce))
    buildGeneric(compute, reduce);
  return true;
}

bool Builder::buildNamedLinalg(const Operation &compute,
                               const Operation *reduce) {
  const Binding &output = bindings.at(compute.declared[0].name);
  const Type &type = output.declaration.type;
  const Expr &cell = reduce ? reduce->value->operands[1] : compute.value;
  llvm::ArrayRef<Expr> loads = cell;
  if (isArithmetic(cell->op))
    loads = cell->operands;
  if (!type.isInteger() || type.width == 1 || cell->type != type ||
      (reduce ? reduce->value->op != Op::Add : !compute.body.empty()))
    return false;

  Space space(compute, reduce);
  std::vector<Shape> axes;
  std::vector<Binding> inputs;
  for (const Expr &load : loads) {
    if (load->op != Op::Load || load->type != type)
      return false;
    inputs.push_back(bindings.at(load->name));
    std::optional<Shape> found =
        space.axesOf(load, inputs.back().declaration.shape);
    if (!found)
      return false;
    axes.push_back(*found);
  }
  auto op = namedOp(cell, axes, compute.axes.size(),
                    reduce ? reduce->axes.size() : 0);
  if (op)
    line(cat("linalg.", op->first, " ins(", commaList(inputs, &Binding::name),
             " : ", commaList(inputs, &Binding::memrefType), ") outs(",
             output.name, " : ", output.memrefType, ")", op->second));
  return op.has_value();
}

void Builder::buildGeneric(const Operation &compute, const Operation *reduce) {
  const Binding &output = bindings.at(compute.declared[0].name);
  const Type &type = output.declaration.type;
  const Expr &cell = reduce ? reduce->value : compute.value;
  Space space(compute, reduce);

  Reads reads(space, [&](llvm::StringRef name) {
    return bindings.at(name).declaration.shape;
  });
  if (!reduce)
    for (const Operation &let : compute.body)
      reads.add(let.value);
  reads.add(cell);

  std::vector<Binding> inputs;
  std::vector<std::string> maps, arguments;
  for (const auto &[name, operand] : reads.operands) {
    inputs.push_back(bindings.at(name));
    maps.push_back(operand.map);
    Value argument{newName(), operand.load->type};
    operandsOfGeneric[operand.load] = argument;
    arguments.push_back(cat(argument.name, ": ", typeText(argument.type)));
  }

  // linalg takes each extent from an operand, whose cells need not be read.
  size_t rank = compute.axes.size();
  for (size_t axis = rank; axis < space.axes.size(); ++axis) {
    if (reads.isBounded[axis])
      continue;
    inputs.push_back(allocate({"extent.", type, {space.extent(axis)}}));
    fill(inputs.back(), constant(type, 0));
    maps.push_back(space.map(cat("d", axis)));
    arguments.push_back(cat(newName(), ": ", typeText(type)));
  }
  maps.push_back(space.map(Space::firstAxes(rank)));
  std::string old = newName();
  arguments.push_back(cat(old, ": ", typeText(type)));
  if (reduce)
    declareVariable(reduce->declared[0], {old, type}, false);

  auto iterator = [rank](size_t axis) {
    return axis < rank ? "\"parallel\"" : "\"reduction\"";
  };
  open(cat("linalg.generic {indexing_maps = [", llvm::join(maps, ", "),
           "], iterator_types = [",
           commaList(llvm::seq(space.axes.size()), iterator), "]}",
           inputs.empty()
               ? ""
               : cat(" ins(", commaList(inputs, &Binding::name), " : ",
                     commaList(inputs, &Binding::memrefType), ")"),
           " outs(", output.name, " : ", output.memrefType, ")"));
  line(cat("^bb0(", llvm::join(arguments, ", "), "):"));
  llvm::SaveAndRestore preference(prefersAffine, false);
  llvm::SaveAndRestore inside(regionDepth, regionDepth + 1);
  for (auto [index, axis] : llvm::enumerate(space.axes))
    if (reads.isCounted[index])
      declareVariable(
          {axis.name, Type::index()},
          define(Type::index(), cat("linalg.index ", index, " : index")),
          false);
  if (!reduce)
    buildBlock(compute.body);
  line(cat("linalg.yield ", build(cell, type).name, " : ", typeText(type)));
  close();
}

} // namespace bittrue::ast
