#include "interp/observe/Trace.h"

#include "interp/Interpreter.h"
#include "interp/compile/Compiler.h"
#include "interp/machine/Cells.h"
#include "interp/observe/Naming.h"
#include "ir/Functions.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace bittrue::interp {
namespace {

std::optional<BigInt> bitsIn(Frame frame, const Reg &reg) {
  if (frame[reg.offset])
    return std::nullopt;
  return read<BigInt>(frame, reg.offset, 0, reg.width);
}

/// The operands that decide where control goes.
OperandRange steering(Operation *op) {
  OperandRange operands = op->getOperands();
  if (isa<scf::IfOp, scf::ConditionOp, scf::IndexSwitchOp>(op) ||
      op->getNumSuccessors() > 1 ||
      (isa<allo::YieldOp>(op) && !operands.empty()))
    return operands.take_front();
  if (isa<LoopLikeOpInterface>(op) && !isa<scf::WhileOp>(op))
    return operands.drop_back(
        std::min<size_t>(op->getNumResults(), operands.size()));
  return operands.take_front(isa<affine::AffineIfOp>(op) ? operands.size() : 0);
}

class Tracer final : public Observer {
public:
  Tracer(const Kernel &kernel, OutputCell target, uint64_t first, size_t count)
      : namer(kernel.module->source()), top(topFunction(kernel)),
        target(target), count(count) {
    trace.first = first;
  }

  void enter(Compiler &c, Block &block) override {
    receive(c, block.getArguments());
  }

  void before(Compiler &c, Operation *op) override {
    if (isa<func::CallOp>(op))
      noteCall(c, op);
    else if (!op->getNumRegions() && !op->hasTrait<OpTrait::IsTerminator>())
      return;
    if (isa<func::ReturnOp>(op) && op->getParentOp() == top)
      noteTarget(c, op);
    c.builder.act([this, op, operands = held(c, op->getOperands())](Frame frame,
                                                                    Machine &) {
      passed.clear();
      for (const Held &each : operands)
        passed.push_back(
            {each.value, each.wordIn(frame), sourceOf(each.value)});
      for (Value value : steering(op))
        steerBy(value);
    });
  }

  void after(Compiler &c, Operation *op) override {
    using Kind = TracedOp::Kind;
    if (op->getNumRegions() || isa<func::CallOp>(op))
      return receive(c, op->getResults());
    Value buffer = accessedBuffer(op);
    if (buffer && op->getNumResults() == 0)
      record(c, op, Kind::Store, op->getOperand(0));
    else if (isa<ViewLikeOpInterface>(op))
      record(c, op, Kind::View, {});
    else if (op->getNumResults() && c.isNumber(op->getResult(0)))
      record(c, op,
             op->hasTrait<OpTrait::ConstantLike>() ? Kind::Constant
             : isMemoryEffectFree(op)              ? kindOfPure(c, op)
                                                   : Kind::Load,
             op->getResult(0));
  }

  Trace finish() {
    trace.isWhole = trace.first == 0 && next <= count;
    return std::move(trace);
  }

private:
  /// A value, with its register if it is a number.
  struct Held {
    Value value;
    std::optional<Reg> reg;
    uint64_t wordIn(Frame frame) const {
      return reg ? frame[reg->offset + 1] : 0;
    }
  };
  /// A value on its way into a block or out of a region.
  struct Passed {
    Value value;
    uint64_t word;
    EventNumber source;
  };
  using Cell = std::pair<Buffer *, uint64_t>;

  /// What takes its value out of a tensor is as good as a load.
  static TracedOp::Kind kindOfPure(Compiler &c, Operation *op) {
    return llvm::all_of(op->getOperands(),
                        [&](Value each) { return c.isNumber(each); })
               ? TracedOp::Kind::Compute
               : TracedOp::Kind::Load;
  }

  static std::vector<Held> held(Compiler &c, ValueRange values) {
    std::vector<Held> all;
    for (Value value : values)
      all.push_back({value, c.isNumber(value) ? std::optional(c.scalar(value))
                                              : std::nullopt});
    return all;
  }

  EventNumber sourceOf(Value value) const { return sources.lookup(value); }

  void steerBy(Value value) {
    EventNumber source = sourceOf(value);
    if (!source || matchPattern(value, m_Constant()))
      return;
    trace.isSteered = true;
    if (trace.at(*source))
      trace.events[*source - trace.first].steers = true;
  }

  /// Every op forwards values in its own way, so each is told by its type and
  /// bits, and among equals by its place from the end.
  void receive(Compiler &c, ValueRange values) {
    if (values.empty())
      return;
    c.builder.act([this, all = held(c, values)](Frame frame, Machine &) {
      for (auto [fromEnd, each] : llvm::enumerate(llvm::reverse(all))) {
        EventNumber source;
        for (auto [place, candidate] : llvm::enumerate(llvm::reverse(passed)))
          if (candidate.value.getType() == each.value.getType() &&
              candidate.word == each.wordIn(frame) &&
              (!source || place == fromEnd))
            source = candidate.source;
        sources[each.value] = source;
      }
    });
  }

  /// Adds the op to the table, and gives the registers of its loops' counters.
  Regs describe(Compiler &c, Operation *op, TracedOp::Kind kind) {
    TracedOp traced = Namer::describe(op, kind);
    Regs counters;
    for (auto loop = op->getParentOfType<LoopLikeOpInterface>(); loop;
         loop = loop->getParentOfType<LoopLikeOpInterface>()) {
      SmallVector<Value> own =
          loop.getLoopInductionVars().value_or(SmallVector<Value>());
      for (Value counter : llvm::reverse(own)) {
        counters.insert(counters.begin(), c.scalar(counter));
        traced.counters.insert(traced.counters.begin(),
                               namer.counterName(loop, counter));
      }
    }
    trace.ops.push_back(std::move(traced));
    executions.push_back(0);
    return counters;
  }

  Event begin(unsigned op, const Regs &counters, Frame frame,
              Machine &machine) {
    Event event{op, executions[op], {}};
    for (const Reg &counter : counters)
      event.counters.push_back(readIndex(frame, counter.offset));
    event.caller = callers.lookup({machine.task, machine.task->depth});
    return event;
  }

  void noteCall(Compiler &c, Operation *op) {
    unsigned index = trace.ops.size();
    c.builder.act([=, this, counters = describe(c, op, TracedOp::Kind::Call)](
                      Frame frame, Machine &machine) {
      auto call =
          std::make_shared<Event>(begin(index, counters, frame, machine));
      callers[{machine.task, machine.task->depth + 1}] = std::move(call);
    });
  }

  /// The registers of the buffer and the cell that a load or store means.
  static std::optional<std::pair<Reg, Reg>> addressOf(Compiler &c,
                                                      Operation *op) {
    Value buffer = accessedBuffer(op);
    if (!buffer)
      return std::nullopt;
    Regs operands =
        c.scalars(op->getOperands().drop_front(2 - op->getNumResults()));
    auto map = op->getAttrOfType<AffineMapAttr>("map");
    Array array = c.array(buffer);
    Sum cell = array.offset;
    for (auto [index, stride] :
         llvm::zip(map ? c.apply(map.getValue(), operands) : asSums(operands),
                   array.strides))
      cell = cell + c.builder.multiply(index, stride);
    return std::pair(array.buffer, c.builder.evaluate(cell));
  }

  void record(Compiler &c, Operation *op, TracedOp::Kind kind, Value value) {
    unsigned index = trace.ops.size();
    Regs counters = describe(c, op, kind);
    auto typed = [&](Value number) {
      ElementType type = typeOf(number);
      type.isSigned = !c.unit.signedness.isTypedUnsigned(number);
      return type;
    };
    std::optional<Reg> result;
    if (value) {
      result = c.scalar(value);
      trace.ops[index].type = typed(value);
    }
    std::vector<Held> operands = held(c, op->getOperands());
    for (const Held &operand : operands)
      if (operand.reg)
        trace.ops[index].operandTypes.push_back(typed(operand.value));

    c.builder.act([=, this, address = addressOf(c, op)](Frame frame,
                                                        Machine &machine) {
      uint64_t number = next++;
      EventNumber stored;
      if (address) {
        Cell cell{readBuffer(frame, address->first.offset),
                  readIndex(frame, address->second.offset)};
        uint64_t word = frame[result->offset + 1];
        if (kind == TracedOp::Kind::Store)
          memory[cell] = {number, word};
        // Something else, such as a copy, may have written the cell since.
        else if (auto last = memory.find(cell);
                 last != memory.end() && last->second.second == word)
          stored = last->second.first;
      }
      trace.ops[index].wasPoison |= result && frame[result->offset];
      if (number - trace.first < count) {
        Event &event =
            trace.events.emplace_back(begin(index, counters, frame, machine));
        event.bits = result ? bitsIn(frame, *result) : std::nullopt;
        if (stored)
          event.sources.push_back(*stored);
        event.unseenSource = stored < trace.first ? stored : std::nullopt;
        for (const Held &operand : operands)
          addOperand(event, operand, frame);
      }
      ++executions[index];
      for (Value made : op->getResults())
        sources[made] = number;
    });
  }

  void addOperand(Event &event, const Held &operand, Frame frame) const {
    if (EventNumber source = sourceOf(operand.value))
      event.sources.push_back(*source);
    else
      event.hasUnknownSource |= operand.reg.has_value();
    if (!operand.reg)
      return;
    event.operands.push_back(bitsIn(frame, *operand.reg));
    if (EventNumber source = sourceOf(operand.value);
        source < trace.first && !matchPattern(operand.value, m_Constant()))
      event.unseenSource = std::max(event.unseenSource, source);
  }

  void noteTarget(Compiler &c, Operation *exit) {
    SmallVector<Value> outputs(exit->getOperands());
    llvm::copy_if(
        top.getArguments(), std::back_inserter(outputs),
        [](Value argument) { return isa<MemRefType>(argument.getType()); });
    if (target.output >= outputs.size())
      return;
    Value output = outputs[target.output];
    if (c.isNumber(output))
      return c.builder.act(
          [=, this](Frame, Machine &) { trace.target = sourceOf(output); });
    c.builder.act([this, layout = addLayout(c.builder, c.array(output))](
                      Frame frame, Machine &machine) {
      Cells cells(machine.program.layouts[layout], frame);
      for (size_t skipped = 0; skipped < target.cell; ++skipped)
        cells.next();
      auto last = memory.find({cells.buffer, cells.next()});
      trace.target = last == memory.end() ? EventNumber() : last->second.first;
    });
  }

  Namer namer;
  func::FuncOp top;
  OutputCell target;
  size_t count;

  Trace trace;
  uint64_t next = 0;
  std::vector<uint64_t> executions;
  DenseMap<Value, EventNumber> sources;
  /// The last store to each cell, and the low bits that it wrote.
  DenseMap<Cell, std::pair<uint64_t, uint64_t>> memory;
  std::vector<Passed> passed;
  /// The call that led to each depth of each task.
  DenseMap<std::pair<Task *, size_t>, std::shared_ptr<const Event>> callers;
};

} // namespace
} // namespace bittrue::interp

std::optional<bittrue::Trace> bittrue::trace(const Kernel &kernel,
                                             const Trial &trial,
                                             OutputCell target, uint64_t first,
                                             size_t count) {
  interp::Tracer tracer(kernel, target, first, count);
  auto interpreter = llvm::expectedToOptional(
      Interpreter::compile(kernel, {.useLanes = false}, &tracer));
  if (!interpreter || !interpreter->run(trial).front().finished())
    return std::nullopt;
  return tracer.finish();
}
