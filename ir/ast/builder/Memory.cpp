// Variables, tensors, tables and views.
#include "ir/ast/builder/Builder.h"

namespace bittrue::ast {

static std::string strided(const std::string &steps,
                           const std::string &offset) {
  return cat(", strided<[", steps, "], offset: ", offset, ">");
}

/// The layout that any view can be cast to.
static std::string anyLayout(const Shape &shape) {
  return strided(commaList(shape, [](int64_t) { return "?"; }), "?");
}

std::string Builder::memrefType(const Declaration &declaration,
                                const std::string &layout) {
  std::string text = "memref<";
  for (int64_t size : declaration.shape)
    text += cat(sizeText(size), "x");
  return cat(text, typeText(declaration.type), layout, ">");
}

std::string Builder::portType(const Declaration &port) {
  if (!port.isTensor())
    return typeText(port.type);
  return memrefType(port, port.isView ? anyLayout(port.shape) : "");
}

Builder::Binding Builder::bindingOf(const Declaration &declaration,
                                    std::string name) {
  Binding binding{declaration, std::move(name)};
  if (declaration.isTensor())
    binding.memrefType = portType(declaration);
  int64_t step = declaration.size();
  if (!declaration.isView && !declaration.isDynamic())
    for (int64_t size : declaration.shape)
      binding.steps.push_back(step /= size);
  return binding;
}

const Builder::Binding &Builder::allocate(const Declaration &declaration) {
  Binding binding = bindingOf(declaration, newName());
  binding.memrefType = memrefType(declaration);
  bool hasMark = manner == Manner::Allo && isMarked(declaration.type);
  line(cat(binding.name, " = memref.alloc()",
           isPlain() ? ""
                     : cat(" {name = \"", declaration.name,
                           hasMark ? "\", unsigned}" : "\"}"),
           " : ", binding.memrefType));
  return bindings[declaration.name] = std::move(binding);
}

std::pair<const char *, std::string>
Builder::access(const Binding &memref, llvm::ArrayRef<Expr> subscripts) {
  bool useAffine = prefersAffine && llvm::all_of(subscripts, [&](auto &each) {
                     return isAffine(each);
                   });
  std::string list = commaList(subscripts, [&](const Expr &subscript) {
    return useAffine ? affineText(subscript, nullptr)
                     : buildIndex(subscript).name;
  });
  return {useAffine ? "affine" : "memref", cat(memref.name, "[", list, "]")};
}

Value Builder::load(llvm::StringRef name, llvm::ArrayRef<Expr> subscripts) {
  const Binding &binding = bindings.at(name);
  const Type &type = binding.declaration.type;
  if (binding.memrefType.empty())
    return {binding.name, type};
  auto [family, cell] = access(binding, subscripts);
  return define(type,
                cat(family, ".load ", cell,
                    isPlain() ? ""
                              : cat(" {from = \"", name,
                                    isMarked(type) ? "\", unsigned}" : "\"}"),
                    " : ", binding.memrefType));
}

void Builder::store(llvm::StringRef name, llvm::ArrayRef<Expr> subscripts,
                    const Value &value) {
  Binding &binding = bindings[name];
  Value converted = convert(value, binding.declaration.type);
  if (binding.memrefType.empty()) {
    binding.name = converted.name;
    return;
  }
  bool hasMark = manner == Manner::HeteroCL && isMarked(converted.type);
  auto [family, cell] = access(binding, subscripts);
  line(cat(family, ".store ", converted.name, ", ", cell,
           isPlain()
               ? ""
               : cat(" {to = \"", name, hasMark ? "\", unsigned}" : "\"}"),
           " : ", binding.memrefType));
}

void Builder::fill(const Binding &memref, const Value &value) {
  line(cat("linalg.fill ins(", value.name, " : ", typeText(value.type),
           ") outs(", memref.name, " : ", memref.memrefType, ")"));
}

/// The frontends keep a variable that changes in a buffer of its own.
void Builder::declareVariable(const Declaration &declaration,
                              const Value &value, bool changes) {
  if (changes && !isPlain()) {
    allocate(declaration);
    store(declaration.name, {}, value);
  } else {
    bindings[declaration.name] = bindingOf(declaration, value.name);
  }
}

void Builder::buildLet(const Operation &let) {
  const Declaration &declared = let.declared[0];
  bool changes = assigned.contains(declared.name);
  declareVariable(declared, build(let.value, declared.type), changes);
  const Expr &source =
      let.value->op == Op::Cast ? let.value->operands[0] : let.value;
  bool isSmall = let.value->op == Op::Size ||
                 (let.value->type.isIntegerOrIndex() &&
                  source->type.isInteger() && source->type.width <= 32);
  if (declared.type.isIndex() && regionDepth == 0 && !changes && isSmall)
    bindings[declared.name].affine = Binding::Affine::Symbol;
}

void Builder::buildAllocate(const Operation &operation) {
  const Declaration &declared = operation.declared[0];
  Value value = build(operation.value, declared.type);
  const Binding &memref = allocate(declared);
  if (manner == Manner::Allo ||
      (isPlain() && operation.style == LoopStyle::Linalg))
    return fill(memref, value);
  std::vector<Axis> axes;
  std::vector<Expr> subscripts;
  for (int64_t size : declared.shape) {
    // No name of the source has a dot.
    axes.push_back(
        {cat("fill.", axes.size()), indexConstant(0), indexConstant(size)});
    subscripts.push_back(loopVariable(axes.back().name));
  }
  buildLoops(axes, operation.style, {},
             [&] { store(declared.name, subscripts, value); });
}

void Builder::buildTable(const Operation &table) {
  const Declaration &declared = table.declared[0];
  const Type &type = declared.type;
  if (!type.isInteger())
    decline(cat("the table '", declared.name, "' is neither Int nor UInt"));
  std::vector<std::string> cells;
  for (const Expr &cell : table.operands) {
    if (!cell->type.isIntegerOrIndex())
      decline(cat("the table '", declared.name, "' holds a fraction"));
    Integer bits = cell->value & Type::uint(type.width).highest();
    cells.push_back(literal(type, bits > type.highest()
                                      ? bits - (Integer(1) << type.width)
                                      : bits));
  }
  Binding binding = bindingOf(declared, newName());
  std::string symbol =
      cat("@", functionName, "_", declared.name, "_", globalCount++);
  globals +=
      cat("  memref.global \"private\" ", table.isKept ? "" : "constant ",
          symbol, " : ", binding.memrefType, " = dense<",
          nestedList(cells, declared.shape), ">", mark(type), "\n");
  line(cat(binding.name, " = memref.get_global ", symbol, " : ",
           binding.memrefType));
  bindings[declared.name] = std::move(binding);
}

void Builder::buildView(const Operation &view) {
  const Declaration &declared = view.declared[0];
  const Binding &base = bindings.at(view.name);
  Binding result = bindingOf(declared, "");
  std::string op;
  if (view.strides.empty()) {
    result.steps = {1};
    result.memrefType = memrefType(declared);
    op = cat("memref.collapse_shape ", base.name, " [[",
             commaList(llvm::seq(base.steps.size()), std::identity()),
             "]] : ", base.memrefType, " into ");
  } else if (declared.shape == base.declaration.shape) {
    op = cat("memref.cast ", base.name, " : ", base.memrefType, " to ");
  } else {
    result.offset = base.offset;
    for (auto [step, stride] : llvm::zip(base.steps, view.strides)) {
      result.offset += stride.offset * step;
      result.steps.push_back(stride.step * step);
    }
    if (!result.steps.empty())
      result.memrefType =
          memrefType(declared, strided(commaList(result.steps, std::identity()),
                                       cat(result.offset)));
    op = cat("memref.subview ", base.name, "[",
             commaList(view.strides, &Stride::offset), "] [",
             commaList(declared.shape, std::identity()), "] [",
             commaList(view.strides, &Stride::step), "] : ", base.memrefType,
             " to ");
  }
  result.name = define(declared.type, op + result.memrefType).name;
  bindings[declared.name] = std::move(result);
}

std::string Builder::passTensor(const Binding &given,
                                const Declaration &parameter) {
  std::string wanted = portType(parameter);
  if (given.memrefType == wanted)
    return given.name;
  return define(parameter.type, cat("memref.cast ", given.name, " : ",
                                    given.memrefType, " to ", wanted))
      .name;
}

} // namespace bittrue::ast
