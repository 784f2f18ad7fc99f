#include "fuzz/reduce/IrEdits.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"

#include <set>

using namespace mlir;

namespace bittrue {
namespace {

using StandIn = IrDraft::StandIn;

class Proposer {
public:
  explicit Proposer(const IrDraft &kernel) : kernel(kernel) {
    for (auto [ordinal, op] : llvm::enumerate(kernel.ops))
      ordinals[op] = ordinal;
  }

  std::vector<IrEdit> proposeAll() {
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
  std::vector<IrEdit> edits;
};

} // namespace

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

std::vector<IrEdit> proposeEdits(const IrDraft &kernel) {
  return Proposer(kernel).proposeAll();
}

} // namespace bittrue
