#include "fuzz/reduce/IrShrinker.h"

#include "fuzz/reduce/IrDraft.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"

#include <set>

using namespace mlir;

namespace bittrue {
namespace {

using Edit = std::function<void(IrDraft &)>;
using StandIn = IrDraft::StandIn;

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

std::optional<APInt> constantOf(Operation *op) {
  auto constant = dyn_cast<arith::ConstantOp>(op);
  auto integer =
      constant ? dyn_cast<IntegerAttr>(constant.getValue()) : nullptr;
  return integer ? std::optional(integer.getValue()) : std::nullopt;
}

SmallVector<NamedAttribute> tablesOf(Operation *op) {
  return llvm::filter_to_vector(op->getAttrDictionary(), [](NamedAttribute of) {
    auto dense = dyn_cast<DenseIntOrFPElementsAttr>(of.getValue());
    return dense && !dense.isSplat() && !dense.empty();
  });
}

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

/// Lists the edits of one kernel, the boldest first. They name ops by their
/// ordinals, since each works on a copy of its own.
class Proposer {
public:
  explicit Proposer(const IrDraft &kernel) : kernel(kernel) {
    for (auto [ordinal, op] : llvm::enumerate(kernel.ops))
      ordinals[op] = ordinal;
  }

  std::vector<Edit> proposeAll() {
    // The mere sweep that follows every edit.
    edits.emplace_back([](IrDraft &) {});
    size_t longest = llvm::bit_floor(kernel.ops.size());
    for (size_t count = longest; count > 0; count /= 2)
      for (Operation *op : kernel.ops)
        for (Region &region : op->getRegions())
          for (Block &block : region)
            proposeCuts(block, count);
    for (Operation *op : kernel.ops)
      proposeFlattening(op);
    for (Operation *op : kernel.ops)
      proposeBypasses(op);
    proposeTypes();
    for (Operation *op : kernel.ops)
      proposeNumbers(op);
    proposeAttributes();
    return std::move(edits);
  }

private:
  template <class Op = Operation *>
  void propose(Op op,
               std::function<void(IrDraft &, std::type_identity_t<Op>)> edit) {
    edits.emplace_back([at = ordinals[op], edit](IrDraft &draft) {
      if constexpr (std::is_pointer_v<Op>)
        edit(draft, draft.ops[at]);
      else
        edit(draft, cast<Op>(draft.ops[at]));
    });
  }

  void proposeCuts(Block &block, size_t count) {
    SmallVector<Operation *> ops;
    for (Operation &op : block)
      if (!op.hasTrait<OpTrait::IsTerminator>())
        ops.push_back(&op);
    bool isTopBody =
        block.getParentOp() == kernel.top && block.getParent()->hasOneBlock();
    for (size_t end = ops.size(); end >= count; end -= count) {
      Operation *first = ops[end - count];
      if (isTopBody)
        propose(ops[end - 1],
                [](IrDraft &draft, Operation *op) { draft.stopAfter(op); });
      for (StandIn standIn : {StandIn::Argument, StandIn::Constant})
        if (standIn == StandIn::Argument || (count == 1 && !first->use_empty()))
          propose(first, [=](IrDraft &draft, Operation *op) {
            draft.cut(op, count, standIn);
          });
    }
  }

  void proposePorts(func::FuncOp function) {
    for (unsigned index = function.getNumResults(); index-- > 0;)
      propose(function, [=](IrDraft &draft, func::FuncOp op) {
        draft.dropResult(op, index);
      });
    for (unsigned index = function.getNumArguments(); index-- > 0;)
      propose(function, [=](IrDraft &draft, func::FuncOp op) {
        draft.dropArgument(op, index);
      });
  }

  void proposeFlattening(Operation *op) {
    if (isa<SymbolOpInterface>(op)) {
      if (auto function = dyn_cast<func::FuncOp>(op);
          function && !function.isExternal())
        proposePorts(function);
      return;
    }
    if (auto call = dyn_cast<func::CallOp>(op))
      propose(call,
              [](IrDraft &draft, func::CallOp op) { draft.inlineCall(op); });
    if (isa<BranchOpInterface>(op))
      for (unsigned index : llvm::seq(op->getNumSuccessors()))
        propose(op, [=](IrDraft &draft, Operation *branch) {
          draft.takeBranch(branch, index);
        });
    for (unsigned index : llvm::seq(op->getNumRegions()))
      for (bool isLastTrip : {false, true})
        if (op->getRegion(index).hasOneBlock() &&
            (!isLastTrip || isa<LoopLikeOpInterface>(op)))
          propose(op, [=](IrDraft &draft, Operation *outer) {
            draft.unwrap(outer, index, isLastTrip);
          });
    if (isa<scf::ForOp, scf::IfOp, affine::AffineForOp, affine::AffineIfOp>(op))
      for (unsigned index : llvm::seq(op->getNumResults()))
        propose(op, [=](IrDraft &draft, Operation *outer) {
          draft.dropYielded(outer, index);
        });
  }

  /// Puts an operand, or an operand of that, in the place of the op.
  void proposeBypasses(Operation *op) {
    if (op->getNumResults() != 1)
      return;
    auto offer = [&](std::function<Value(Operation *)> pick) {
      if (pick(op).getType() == op->getResult(0).getType())
        propose(op, [pick](IrDraft &, Operation *bypassed) {
          bypassed->getResult(0).replaceAllUsesWith(pick(bypassed));
          bypassed->erase();
        });
    };
    for (unsigned index : llvm::seq(op->getNumOperands())) {
      offer([=](Operation *of) { return of->getOperand(index); });
      if (Operation *maker = op->getOperand(index).getDefiningOp();
          maker && maker->getNumOperands() == 1)
        offer([=](Operation *of) {
          return of->getOperand(index).getDefiningOp()->getOperand(0);
        });
    }
  }

  void proposeTypes() {
    llvm::SetVector<Type> types;
    for (Operation *op : kernel.ops) {
      types.insert_range(op->getResultTypes());
      if (auto function = dyn_cast<func::FuncOp>(op))
        types.insert_range(function.getArgumentTypes());
    }
    llvm::SetVector<std::pair<int64_t, Type>> sizes;
    std::set<unsigned, std::greater<>> widths;
    for (Type type : types) {
      if (isa<MemRefType, RankedTensorType>(type))
        for (int64_t size : cast<ShapedType>(type).getShape())
          sizes.insert_range(
              std::array{std::pair(size, Type()), std::pair(size, type)});
      if (auto integer = dyn_cast<IntegerType>(getElementTypeOrSelf(type)))
        widths.insert(integer.getWidth());
    }
    for (auto [size, only] : sizes)
      for (int64_t smaller : below(size))
        edits.emplace_back([=, size = size, only = only](IrDraft &draft) {
          draft.resize(size, smaller, only);
        });
    // Odd widths are no easier to read than the words, so only those are tried.
    for (unsigned width : widths)
      for (unsigned lower : {8U, 16U, 32U, 64U, 65U, 128U, 129U})
        if (lower < width)
          edits.emplace_back(
              [=](IrDraft &draft) { draft.narrow(width, lower); });
  }

  /// A few numbers from 1 up to one less than `number`.
  static std::set<int64_t> below(int64_t number) {
    if (number < 2)
      return {};
    return {1, number / 2, number - 1 - number / 8};
  }

  void proposeNumbers(Operation *op) {
    if (std::optional<APInt> number = constantOf(op)) {
      unsigned width = number->getBitWidth();
      for (const APInt &smaller :
           {APInt(width, 0), APInt(width, 1),
            number->ashr(number->getSignificantBits() / 2),
            number->isNegative() ? *number + 1 : *number - 1})
        if (number->abs().ule(16) || smaller.abs().ult(number->abs() - 1))
          propose(op, [=](IrDraft &, Operation *constant) {
            constant->setAttr(
                "value",
                IntegerAttr::get(constant->getResult(0).getType(), smaller));
          });
    }
    for (NamedAttribute table : tablesOf(op))
      propose(op, [=](IrDraft &, Operation *holder) {
        auto dense = cast<DenseElementsAttr>(table.getValue());
        holder->setAttr(table.getName(),
                        DenseElementsAttr::get(
                            dense.getType(), dense.getValues<Attribute>()[0]));
      });
    auto loop = dyn_cast<affine::AffineForOp>(op);
    if (!loop || !loop.hasConstantBounds())
      return;
    int64_t lower = loop.getConstantLowerBound(), span = 0;
    if (llvm::SubOverflow(loop.getConstantUpperBound(), lower, span))
      return;
    for (int64_t shorter : below(span)) {
      propose(loop, [=](IrDraft &, affine::AffineForOp edited) {
        edited.setConstantUpperBound(lower + shorter);
      });
      propose(loop, [=](IrDraft &, affine::AffineForOp edited) {
        edited.setConstantLowerBound(lower + span - shorter);
      });
    }
  }

  /// Marks and hints stay: losing one would be a bug of its own.
  void proposeAttributes() {
    llvm::SetVector<StringAttr> names;
    for (Operation *op : kernel.ops)
      for (NamedAttribute attribute : op->getDiscardableAttrs())
        if (StringRef name = attribute.getName();
            name != "unsigned" && !name.ends_with("types"))
          names.insert(attribute.getName());
    for (StringAttr name : names)
      edits.emplace_back([=](IrDraft &draft) {
        for (Operation *op : draft.ops)
          op->removeDiscardableAttr(name);
      });
  }

  const IrDraft &kernel;
  DenseMap<Operation *, size_t> ordinals;
  std::vector<Edit> edits;
};

/// One failing kernel, and the smaller ones that edits make of it.
class Round {
public:
  Round(const Module &module, IrCase failing)
      : failing(std::move(failing)), kernel(module, this->failing.top, {}),
        limit(sizeOf(module)), edits(Proposer(kernel).proposeAll()),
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
  std::vector<Edit> edits;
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

size_t countOps(const Module &module) {
  return llvm::count_if(allOps(module), [](Operation *op) {
    return !isa<ModuleOp>(op) &&
           !(isa<scf::YieldOp, affine::AffineYieldOp>(op) &&
             op->getNumOperands() == 0);
  });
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
  // After a success it goes on from the same place, since the edits before that
  // have just been tried, and comes round to them last.
  for (size_t next = 0, misses = 0;
       round && misses < round->size() && attempts > 0;) {
    next %= round->size();
    std::optional<IrCase> smaller = round->candidate(next);
    attempts -= smaller.has_value();
    if (smaller && stillFails(*smaller)) {
      round = roundOf(std::move(*smaller));
      misses = 0;
    } else {
      ++next;
      ++misses;
    }
  }
}

} // namespace bittrue
