// Loops and branches, and the variables that they carry in plain MLIR.
#include "ir/ast/Walk.h"
#include "ir/ast/builder/Builder.h"

#include "llvm/Support/SaveAndRestore.h"

namespace bittrue::ast {

Builder::Carried
Builder::carriedBy(llvm::ArrayRef<Operation> operations) const {
  return isPlain() ? freeNames(operations).assigned : Carried();
}

std::string Builder::typesOf(const Carried &carried) {
  return commaList(carried, [&](const std::string &name) {
    return typeText(bindings.at(name).declaration.type);
  });
}

std::string Builder::valuesOf(const Carried &carried) {
  return commaList(
      carried, [&](const std::string &name) { return bindings.at(name).name; });
}

std::string Builder::rename(const Carried &carried, bool withOldValues) {
  return commaList(carried, [&](const std::string &name) {
    Binding &binding = bindings[name];
    std::string old = std::exchange(binding.name, newName());
    return withOldValues
               ? cat(binding.name, " = ", old)
               : cat(binding.name, ": ", typeText(binding.declaration.type));
  });
}

std::string Builder::newResults(const Carried &carried,
                                std::vector<std::string> &names) {
  while (names.size() < carried.size())
    names.push_back(newName());
  return names.empty() ? "" : llvm::join(names, ", ") + " = ";
}

void Builder::adopt(const Carried &carried, llvm::ArrayRef<std::string> names) {
  for (auto [variable, name] : llvm::zip(carried, names))
    bindings[variable].name = name;
}

void Builder::yield(llvm::StringRef op, const Carried &carried) {
  if (!carried.empty())
    line(cat(op, " ", valuesOf(carried), " : ", typesOf(carried)));
}

void Builder::buildLoops(llvm::ArrayRef<Axis> axes, LoopStyle style,
                         const Carried &carried,
                         llvm::function_ref<void()> body) {
  if (axes.empty())
    return body();
  const Axis &axis = axes.front();
  llvm::SaveAndRestore preference(prefersAffine, style == LoopStyle::Affine);
  bool useAffine = prefersAffine && isAffineBound(axis.lower, Op::Max) &&
                   isAffineBound(axis.upper, Op::Min);
  std::string range;
  if (useAffine) {
    range = cat(affineBound(axis.lower, Op::Max), " to ",
                affineBound(axis.upper, Op::Min),
                axis.step == 1 ? "" : cat(" step ", axis.step));
  } else {
    range = buildIndex(axis.lower).name + " to ";
    range += buildIndex(axis.upper).name + " step ";
    range += constant(Type::index(), axis.step).name;
  }

  std::vector<std::string> results;
  std::string head = newResults(carried, results);
  Binding counter = bindingOf({axis.name, Type::index()}, newName());
  counter.affine = useAffine ? Binding::Affine::Dimension : Binding::Affine::No;
  head +=
      cat(useAffine ? "affine.for " : "scf.for ", counter.name, " = ", range);
  if (!carried.empty())
    head += cat(" iter_args(", rename(carried, true), ") -> (",
                typesOf(carried), ")");
  bindings[axis.name] = std::move(counter);

  open(head);
  llvm::SaveAndRestore inside(regionDepth, regionDepth + 1);
  buildLoops(axes.drop_front(), style, carried, body);
  yield(useAffine ? "affine.yield" : "scf.yield", carried);
  close(isPlain() ? "" : cat(" {loop_name = \"", axis.name, "\"}"));
  adopt(carried, results);
}

void Builder::buildCompute(const Operation &compute) {
  allocate(compute.declared[0]);
  if (buildLinalg(compute) || buildParallel(compute))
    return;
  buildLoops(compute.axes, compute.style, carriedBy(compute),
             [&] { buildCell(compute); });
}

void Builder::buildCell(const Operation &compute) {
  std::vector<Expr> subscripts;
  for (const Axis &axis : compute.axes)
    subscripts.push_back(loopVariable(axis.name));
  buildBlock(compute.body);
  store(compute.declared[0].name, subscripts, build(compute.value));
}

void Builder::buildReduce(const Operation &reduce) {
  const Declaration &total = reduce.declared[0];
  declareVariable(total, build(reduce.operands[0], total.type), true);
  Carried carried = carriedBy(reduce);
  if (isPlain())
    carried.push_back(total.name);
  buildLoops(reduce.axes, reduce.style, carried, [&] {
    buildBlock(reduce.body);
    store(total.name, {}, build(reduce.value));
  });
}

void Builder::buildWhile(const Operation &loop) {
  Carried carried = carriedBy(loop);
  std::string types = typesOf(carried);
  std::vector<std::string> results;
  std::string head = newResults(carried, results) + "scf.while ";
  if (!carried.empty())
    head += cat("(", rename(carried, true), ") ");
  open(cat(head, ": (", types, ") -> (", types, ")"));
  llvm::SaveAndRestore inside(regionDepth, regionDepth + 1);
  std::string test = cat("scf.condition(", truth(build(loop.value)).name, ")");
  line(carried.empty() ? test
                       : cat(test, " ", valuesOf(carried), " : ", types));
  close(" do {");
  if (carried.empty()) {
    buildBlock(loop.body);
    line("scf.yield");
  } else {
    line(cat("^bb0(", rename(carried), "):"));
    buildBlock(loop.body);
    yield("scf.yield", carried);
  }
  close();
  adopt(carried, results);
}

/// An If, with its Else if it has one.
void Builder::buildIf(llvm::ArrayRef<Operation> branches) {
  const Expr &condition = branches.front().value;
  std::optional<std::string> set = affineCondition(condition);
  std::string head =
      set ? "affine.if " + *set : "scf.if " + truth(build(condition)).name;
  const char *terminator = set ? "affine.yield" : "scf.yield";
  Carried carried = carriedBy(branches);
  std::vector<std::string> before, results;
  for (const std::string &name : carried)
    before.push_back(bindings.at(name).name);

  open(cat(newResults(carried, results), head,
           carried.empty() ? "" : cat(" -> (", typesOf(carried), ")")));
  llvm::SaveAndRestore inside(regionDepth, regionDepth + 1);
  buildBlock(branches.front().body);
  yield(terminator, carried);
  if (branches.size() == 2 || !carried.empty()) {
    close(" else {");
    adopt(carried, before);
    if (branches.size() == 2)
      buildBlock(branches.back().body);
    yield(terminator, carried);
  }
  close();
  adopt(carried, results);
}

} // namespace bittrue::ast
