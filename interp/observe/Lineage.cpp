// Adds to a program the instructions that tell a Heritage what it does.
#include "interp/observe/Lineage.h"

#include "interp/Interpreter.h"
#include "interp/compile/Compiler.h"
#include "interp/machine/Bytes.h"
#include "interp/machine/Guards.h"
#include "interp/observe/Heritage.h"
#include "interp/observe/Naming.h"
#include "ir/Functions.h"
#include "ir/Types.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace bittrue::interp {
namespace {

class Genealogist final : public Observer {
public:
  Genealogist(const Kernel &kernel, OutputCell target)
      : namer(kernel.module->source()), top(topFunction(kernel)),
        target(target) {}

  void enter(Compiler &c, Block &block) override {
    Operation *owner = block.getParentOp();
    if (!block.isEntryBlock())
      return;
    if (isa<FunctionOpInterface>(owner))
      enterFunction(c, block);
    else if (auto loop = dyn_cast<LoopLikeOpInterface>(owner))
      enterLoop(c, loop);
  }

  void before(Compiler &c, Operation *op) override {
    // What follows a region, such as the stores of linalg, is its owner's work.
    if (op->hasTrait<OpTrait::IsTerminator>() && !op->getNumSuccessors() &&
        !isa<FunctionOpInterface>(op->getParentOp())) {
      current[&c] = op->getParentOp();
      return;
    }
    current[&c] = op;
    watch(c, [this](Frame, Machine &) { heritage.beginRun(); });
    if (isa<CallOpInterface>(op))
      noteCall(c, op);
    else if (isa<func::ReturnOp>(op) && op->getParentOp() == top)
      noteTarget(c, op);
    else if ((op->getNumSuccessors() > 1 || (isa<RegionBranchOpInterface>(op) &&
                                             !isa<LoopLikeOpInterface>(op))) &&
             op->getNumOperands() && c.isNumber(op->getOperand(0)))
      watch(c,
            [this, condition = operandOf(c, c.scalar(op->getOperand(0)))](
                Frame frame, Machine &) { heritage.test(frame, condition); });
  }

  /// An extension that shares its operand's register gets one of its own.
  void after(Compiler &c, Operation *op) override {
    if (op->getNumOperands() != 1 || op->getNumResults() != 1 ||
        !c.isNumber(op->getOperand(0)) || !c.isNumber(op->getResult(0)))
      return;
    Reg from = c.scalar(op->getOperand(0)), to = c.scalar(op->getResult(0));
    if (from.offset != to.offset || from.width == to.width)
      return;
    Reg own = c.builder.fresh(to.width, /*isVarying=*/false);
    own.range = to.range;
    c.builder.assign(own, to);
    c.define(op->getResult(0), own);
  }

  void hasRun(Machine &, Lanes) override { ++call; }

  Heritage heritage;

private:
  using Operand = Heritage::Operand;

  static Operand operandOf(Compiler &c, Reg reg) {
    return {reg.offset, reg.width, c.builder.isConstant(reg)};
  }
  static llvm::SmallVector<Operand, 3> operandsOf(Compiler &c,
                                                  ArrayRef<Reg> regs) {
    return llvm::map_to_vector<3>(regs,
                                  [&](Reg reg) { return operandOf(c, reg); });
  }
  /// Whether the machine is in the kernel's own call, above the entry's.
  static bool isOutermost(const Machine &machine) {
    return !machine.task->parent && machine.task->depth == 2;
  }

  /// The register that holds the scope which `op` runs in.
  uint32_t scopeAround(Operation *op) const {
    while (!scopes.contains(op->getParentOp()))
      op = op->getParentOp();
    return scopes.at(op->getParentOp());
  }

  uint32_t addName(std::string name) {
    heritage.lineage.names.push_back(std::move(name));
    return heritage.lineage.names.size() - 1;
  }

  uint32_t indexOf(Compiler &c, Operation *op) {
    std::vector<TracedOp> &ops = heritage.lineage.ops;
    auto [entry, isNew] = indices.try_emplace(op, ops.size());
    if (!isNew)
      return entry->second;
    TracedOp &traced =
        ops.emplace_back(Namer::describe(op, TracedOp::Kind::Compute));
    auto addTypes = [&](ValueRange values) {
      for (Value value : values)
        if (std::optional<ElementType> type = elementTypeOf(value.getType())) {
          type->isSigned = !c.unit.signedness.isTypedUnsigned(value);
          traced.operandTypes.push_back(*type);
        }
    };
    addTypes(op->getResults());
    addTypes(op->getOperands());
    return entry->second;
  }

  /// Emits an action whose values are those of the current op.
  void watch(Compiler &c, Action action) {
    c.builder.act([this, op = indexOf(c, current.at(&c)),
                   scope = scopeAround(current.at(&c)),
                   action = std::move(action)](Frame frame, Machine &machine) {
      if (heritage.begin(op, frame[scope + 1]))
        action(frame, machine);
    });
  }

  void enterFunction(Compiler &c, Block &block) {
    uint32_t scope = c.builder.fresh(64, /*isVarying=*/false).offset;
    scopes[block.getParentOp()] = scope;
    current[&c] = &block.front();
    c.builder.intercept = [this, &c](const Instr &instr, ArrayRef<Reg> regs) {
      intercept(c, instr, regs);
    };
    c.builder.act([this, scope](Frame frame, Machine &machine) {
      frame[scope + 1] = std::exchange(callScope, 0);
      heritage.receive(frame, machine.task->top().function->parameters);
    });
    if (block.getParentOp() != top)
      return;
    for (BlockArgument value : block.getArguments()) {
      bool isArray = isa<ShapedType>(value.getType());
      watch(c, [=, this, number = static_cast<uint16_t>(value.getArgNumber()),
                reg = operandOf(c, isArray ? c.array(value).buffer
                                           : c.scalar(value))](
                   Frame frame, Machine &machine) {
        if (isOutermost(machine) && isArray)
          heritage.setArgument(*readBuffer(frame, reg.offset),
                               {call, number, 0});
        else if (isOutermost(machine))
          heritage.setArgument(frame, reg, {call, number, 0});
      });
    }
  }

  void enterLoop(Compiler &c, LoopLikeOpInterface loop) {
    uint32_t outer = scopeAround(loop);
    for (Value counter :
         loop.getLoopInductionVars().value_or(SmallVector<Value>())) {
      uint32_t own = c.builder.fresh(64, /*isVarying=*/false).offset;
      c.builder.act([=, this, name = addName(namer.counterName(loop, counter)),
                     index = c.scalar(counter).offset](Frame frame, Machine &) {
        frame[own + 1] =
            heritage.enterScope({static_cast<Lineage::Id>(frame[outer + 1]),
                                 name, readIndex(frame, index)});
      });
      scopes[loop] = outer = own;
    }
  }

  void noteCall(Compiler &c, Operation *op) {
    const TracedOp &traced = heritage.lineage.ops[indexOf(c, op)];
    watch(c,
          [this, outer = scopeAround(op),
           name = addName("@" + traced.label + " called from " +
                          toString(traced.location))](Frame frame, Machine &) {
            callScope = heritage.enterScope(
                {static_cast<Lineage::Id>(frame[outer + 1]), name});
          });
  }

  void noteTarget(Compiler &c, Operation *exit) {
    SmallVector<Value> outputs(exit->getOperands());
    llvm::copy_if(
        top.getArguments(), std::back_inserter(outputs),
        [](Value argument) { return isa<MemRefType>(argument.getType()); });
    Value output = outputs[target.output];
    c.join();
    if (!isa<ShapedType>(output.getType()))
      return watch(c, [this, reg = operandOf(c, c.scalar(output))](Frame frame,
                                                                   Machine &) {
        heritage.lineage.target = heritage.of(frame, reg);
      });
    watch(c, [this, layout = addLayout(c.builder, c.array(output))](
                 Frame frame, Machine &machine) {
      Cells cells(machine.program.layouts[layout], frame);
      for (size_t skipped = 0; skipped < target.cell; ++skipped)
        cells.next();
      uint64_t cell = cells.next();
      heritage.lineage.target =
          cell < cells.buffer->readable ? heritage.of(*cells.buffer, cell) : 0;
    });
  }

  void intercept(Compiler &c, const Instr &instr, ArrayRef<Reg> regs) {
    bool calls =
        instr.run == handlers::call() || instr.run == handlers::spawn();
    if (calls || instr.run == handlers::leave())
      c.builder.act(
          [this, list = instr.k[calls]](Frame frame, Machine &machine) {
            heritage.send(frame, machine.program.lists[list]);
          });
    c.builder.emit(instr);
    if (instr.run == handlers::call())
      c.builder.act([this, list = instr.k[2]](Frame frame, Machine &machine) {
        heritage.receive(frame, machine.program.lists[list]);
      });
    else if (Action action = regs.empty() ? afterOther(c, instr)
                                          : afterArithmetic(c, instr, regs))
      watch(c, std::move(action));
  }

  Action afterArithmetic(Compiler &c, const Instr &instr, ArrayRef<Reg> regs) {
    Operand result = operandOf(c, regs.consume_back());
    if (instr.run == handlers::poisonIf(false) ||
        instr.run == handlers::poisonIfAny(false))
      return
          [=, this, from = operandOf(c, regs.front())](Frame frame, Machine &) {
            heritage.move(frame, from, result.offset, /*isChosen=*/false);
          };
    return [=, this, what = std::bit_cast<uint64_t>(instr.run),
            operands = operandsOf(c, regs)](Frame frame, Machine &) {
      heritage.compute(frame, what, operands, result);
    };
  }

  /// Null for an instruction that gives no place a number.
  Action afterOther(Compiler &c, const Instr &instr) {
    Handler run = instr.run;
    Operand value = operandOf(c, {instr.result, instr.width});
    auto indices = operandsOf(c, {Reg{instr.a}, Reg{instr.b}, Reg{instr.c}});
    if (run == handlers::move(instr.width, false))
      return [=, this, from = operandOf(c, {instr.a, instr.width})](Frame frame,
                                                                    Machine &) {
        heritage.move(frame, from, value.offset, /*isChosen=*/true);
      };
    if (run == handlers::linear() || run == handlers::exactSum(false))
      return [=, this](Frame frame, Machine &) {
        heritage.computeIndex(frame, indices, {value.offset, 64});
      };
    if (run == handlers::allocate())
      return [=, this](Frame frame, Machine &) {
        heritage.forget(readBuffer(frame, value.offset));
      };
    if (run == handlers::copy())
      return [=, this](Frame frame, Machine &machine) {
        Cells from(machine.program.layouts[instr.k[0]], frame),
            to(machine.program.layouts[instr.k[1]], frame);
        heritage.isFull |= from.count > Lineage::mostValues;
        for (uint64_t left = from.count; left && !heritage.isFull; --left)
          heritage.copy(*from.buffer, from.next(), *to.buffer, to.next());
      };
    bool loads = run == handlers::load(instr.width, false);
    if (!loads && run != handlers::store(instr.width, false))
      return afterBytes(c, instr);
    return [=, this](Frame frame, Machine &) {
      const Buffer &buffer = *readBuffer(frame, instr.a);
      std::invoke(loads ? &Heritage::load : &Heritage::store, heritage, frame,
                  value, buffer,
                  addressedCell(instr, frame) * buffer.valueBytes,
                  buffer.valueBytes,
                  heritage.addressIn(frame, ArrayRef(indices).drop_front()));
    };
  }

  /// The same for those on pointers.
  Action afterBytes(Compiler &c, const Instr &instr) {
    Operand value = operandOf(c, {instr.result, instr.width});
    bool loads = instr.run == handlers::loadBits(false);
    if (loads || instr.run == handlers::storeBits(false))
      return [=, this](Frame frame, Machine &machine) {
        if (const Buffer *buffer = bufferOf(frame, instr.a, machine))
          std::invoke(loads ? &Heritage::load : &Heritage::store, heritage,
                      frame, value, *buffer, readIndex(frame, instr.b),
                      llvm::divideCeil(value.width, 8),
                      heritage.addressIn(frame, Operand{instr.b, 64}));
      };
    if (instr.run == handlers::freeze(false))
      return [=, this](Frame frame, Machine &) {
        heritage.move(frame, {instr.a, instr.width}, value.offset,
                      /*isChosen=*/false);
      };
    if (instr.run != handlers::copyBytes())
      return nullptr;
    return [=, this](Frame frame, Machine &machine) {
      const Buffer *from = bufferOf(frame, instr.k[0], machine),
                   *to = bufferOf(frame, instr.a, machine);
      if (!from || !to || from->width != to->width)
        return;
      auto cellsIn = [&](uint32_t reg) {
        return read<uint64_t>(frame, reg) / to->valueBytes;
      };
      heritage.isFull |= cellsIn(instr.c) > Lineage::mostValues;
      for (uint64_t at = 0; at < cellsIn(instr.c) && !heritage.isFull; ++at)
        heritage.copy(*from, cellsIn(instr.k[1]) + at, *to,
                      cellsIn(instr.b) + at);
    };
  }

  static const Buffer *bufferOf(Frame frame, uint32_t object,
                                Machine &machine) {
    const Object *found = machine.objects.find(readIndex(frame, object));
    return found ? found->buffer : nullptr;
  }

  Namer namer;
  func::FuncOp top;
  OutputCell target;

  /// A callee is compiled within its caller.
  DenseMap<Compiler *, Operation *> current;
  DenseMap<Operation *, uint32_t> indices;
  /// For functions and loops, the register with the scope of their bodies.
  DenseMap<Operation *, uint32_t> scopes;
  Lineage::Id callScope = 0;
  uint16_t call = 0;
};

} // namespace
} // namespace bittrue::interp

llvm::Expected<bittrue::Lineage>
bittrue::recordLineage(const Kernel &kernel, llvm::ArrayRef<Trial> calls,
                       OutputCell target) {
  interp::Genealogist observer(kernel, target);
  auto interpreter = llvm::expectedToOptional(
      Interpreter::compile(kernel, {.useLanes = false}, &observer));
  if (!interpreter)
    return couldNotRun({}, "the interpreter does not run both programs");
  if (!interpreter->runCalls(calls).back().finished())
    return couldNotRun({}, "a program does not finish again");
  if (observer.heritage.isFull)
    return couldNotRun({}, "the run is too long to follow");
  return std::move(observer.heritage.lineage);
}
