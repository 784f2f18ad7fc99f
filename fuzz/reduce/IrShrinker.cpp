#include "fuzz/reduce/IrShrinker.h"

#include "fuzz/reduce/Descend.h"
#include "fuzz/reduce/IrEdits.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"

#include <set>

using namespace mlir;

namespace bittrue {
namespace {

/// Every candidate is below its original in this order, which has no endless
/// descent.
struct Size {
  int64_t structure = 0, cells = 0, widths = 0, attributes = 0;
  double numbers = 0;

  auto operator<=>(const Size &) const = default;

  void add(Type type) {
    if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
      for (int64_t size : shaped.getShape())
        cells += std::max<int64_t>(size, 0);
    if (auto integer = dyn_cast<IntegerType>(getElementTypeOrSelf(type)))
      widths += integer.getWidth();
  }
};

/// A constant weighs less than an argument, and that less than any other op.
Size sizeOf(const Module &module) {
  Size size;
  for (Operation *op : allOps(module)) {
    size.structure += op->hasTrait<OpTrait::ConstantLike>()
                          ? 2
                          : 6 + op->getNumResults() + op->getNumOperands();
    size.attributes += op->getDiscardableAttrDictionary().size();
    size.numbers += tablesOf(op).size();
    for (Type type : op->getResultTypes())
      size.add(type);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Type type : block.getArgumentTypes()) {
          size.structure += 3;
          size.add(type);
        }
    if (std::optional<APInt> number = constantOf(op))
      size.numbers += std::log2(1 + number->abs().roundToDouble());
    if (auto loop = dyn_cast<affine::AffineForOp>(op);
        loop && loop.hasConstantBounds())
      size.numbers += std::log2(
          1 + std::abs(static_cast<double>(loop.getConstantUpperBound()) -
                       static_cast<double>(loop.getConstantLowerBound())));
  }
  return size;
}

/// One failing kernel, and the smaller ones that edits make of it.
class Round {
public:
  Round(const Module &module, IrCase failing)
      : failing(std::move(failing)), kernel(module, this->failing.top, {}),
        limit(sizeOf(module)), edits(proposeEdits(kernel)),
        isTidy(!copy().sweep()) {}

  size_t size() const { return edits.size(); }

  std::optional<IrCase> candidate(size_t index) {
    MLIRContext *context = kernel.top.getContext();
    ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
    IrDraft draft = copy();
    mlir::Location tag = NameLoc::get(StringAttr::get(context, "culprit"));
    if (failing.culprit)
      draft.ops[failing.culprit->ordinal]->setLoc(tag);
    edits[index](draft);
    if (failed(verify(draft.module->op())))
      return std::nullopt;
    // Where the failure needs something unused, a sweep would only hide it.
    if (isTidy || index == 0)
      draft.sweep();
    if (!(sizeOf(*draft.module) < limit))
      return std::nullopt;

    IrCase made{draft.module->print(), failing.top, {}};
    for (auto [ordinal, op] : llvm::enumerate(allOps(*draft.module)))
      if (op->getLoc() == tag && !made.culprit)
        made.culprit = {ordinal, op->getName().getStringRef().str()};
    auto ports = llvm::expectedToOptional(findKernel(draft.module, made.top));
    if (!ports || (failing.culprit && !made.culprit))
      return std::nullopt;
    for (auto [port, tensor] :
         llvm::zip_equal(ports->declared.arguments, draft.trial)) {
      Shape shape = port.shape;
      for (auto [size, old] : llvm::zip(shape, tensor.shape()))
        size = size == dynamicSize ? old : size;
      made.trial.push_back(fitTensor(tensor, port.type, shape));
    }
    // Different edits often come to the same.
    if (!offered.insert(made.ir).second)
      return std::nullopt;
    return made;
  }

private:
  IrDraft copy() const { return {*kernel.module, failing.top, failing.trial}; }

  IrCase failing;
  IrDraft kernel;
  Size limit;
  std::vector<IrEdit> edits;
  bool isTidy;
  std::set<std::string> offered;
};

std::optional<Round> roundOf(IrCase failing) {
  auto module = llvm::expectedToOptional(Module::parse(failing.ir, "reduced"));
  if (!module)
    return std::nullopt;
  return Round(**module, std::move(failing));
}

} // namespace

std::optional<OpPlace> opAt(const Module &module, const Location &location) {
  std::optional<OpPlace> found;
  unsigned column = 0;
  for (auto [ordinal, op] : llvm::enumerate(allOps(module)))
    if (Location start = locate(op);
        start.file == location.file && start.line == location.line &&
        start.column <= location.column && start.column > column) {
      column = start.column;
      found = {ordinal, op->getName().getStringRef().str()};
    }
  return found;
}

std::vector<std::string> tellingOps(const Module &module) {
  std::set<std::string> names;
  for (Operation *op : allOps(module))
    if (!isa<ModuleOp, func::FuncOp, memref::AllocOp, memref::AllocaOp,
             memref::LoadOp, memref::StoreOp, affine::AffineLoadOp,
             affine::AffineStoreOp>(op) &&
        !op->hasTrait<OpTrait::ConstantLike>() &&
        !op->hasTrait<OpTrait::IsTerminator>())
      names.insert(op->getName().getStringRef().str());
  return {names.begin(), names.end()};
}

void shrinkIr(IrCase failing, function_ref<bool(const IrCase &)> stillFails,
              size_t attempts) {
  std::optional<Round> round = roundOf(std::move(failing));
  descend(
      attempts, [&] { return round ? round->size() : 0; },
      [&](size_t index) { return round->candidate(index); },
      [&](IrCase smaller) {
        if (!stillFails(smaller))
          return false;
        round = roundOf(std::move(smaller));
        return true;
      });
}

} // namespace bittrue
