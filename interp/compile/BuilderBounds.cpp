// The part of Builder that makes a program carry error bounds. The instructions
// themselves stay as they are: tags are hidden from them, and put back after.
#include "interp/compile/Builder.h"

#include "interp/bounds/Ledger.h"
#include "interp/machine/Cells.h"

namespace bittrue::interp {

using bounds::Bounded;
using bounds::Ledger;

static Bounded readBounded(Frame frame, const Ledger &ledger, const Reg &reg) {
  return ledger.read(read<BigInt>(frame, reg.offset, 0, reg.width), reg.width,
                     frame[reg.offset]);
}

static void perform(const Instr &instr, Frame frame, Machine &machine) {
  machine.program.actions[instr.k[0]](frame, machine);
}

void Builder::act(Action action) {
  emit({.run = step<perform>, .k = {std::ssize(program.actions)}});
  program.actions.push_back(std::move(action));
}

/// Gives `result` the bound that follows from those of the operands.
static void carry(const bounds::Primitive &primitive, const Latitude &latitude,
                  uint32_t site, llvm::ArrayRef<Reg> operands,
                  const Reg &result, Frame frame, Ledger &ledger) {
  llvm::SmallVector<Bounded, 4> values;
  for (const Reg &operand : operands)
    values.push_back(readBounded(frame, ledger, operand));
  Bounded value = readBounded(frame, ledger, result);
  bool areSame = operands.size() > 1 && values[0].bound &&
                 frame[operands[0].offset] == frame[operands[1].offset];
  bounds::Bound bound =
      primitive.bound({values, value, latitude, site, areSame});

  bounds::Origin origin;
  for (const Bounded &operand : values)
    origin.join(operand.origin());
  origin.join(bound.origin);
  // A report of two different zeros names the op that made ours.
  if (origin.reason == bounds::Reason::None && latitude.computesWider) {
    auto *zero = llvm::find_if(values, [](const Bounded &operand) {
      return operand.origin().site && operand.bound->low == 0;
    });
    origin.site = zero == values.end() ? site : zero->origin().site;
  }
  bound.origin = origin;
  frame[result.offset] = ledger.enter(value, bound);
  write(frame, result.offset, 0, value.bits, result.width);
}

Reg Builder::carrying(bounds::Primitive primitive, Regs operands,
                      llvm::function_ref<Reg()> plain) {
  act([=](Frame frame, Machine &machine) {
    machine.ledger->tidy(machine);
    machine.ledger->hidden.resize(1);
    std::vector<Poison> &tags = machine.ledger->hidden.front();
    tags.clear();
    for (const Reg &operand : operands)
      tags.push_back(isTag(frame[operand.offset])
                         ? std::exchange(frame[operand.offset], 0)
                         : 0);
  });
  auto suspended = std::exchange(latitude, nullptr);
  Reg made = plain(), result = fresh(made.width, false);
  // It may be an operand's own register, under another width.
  assign(result, made);
  latitude = std::move(suspended);

  act([=, open = latitude(), where = site()](Frame frame, Machine &machine) {
    bool isUncertain = primitive.isSource;
    for (auto [operand, tag] : llvm::zip(operands, machine.ledger->hidden[0]))
      if (tag) {
        frame[operand.offset] = tag;
        isUncertain = true;
      }
    if (isUncertain && !frame[result.offset])
      carry(primitive, open, where, operands, result, frame, *machine.ledger);
  });
  return result;
}

void Builder::settle(Reg value) {
  if (!latitude || value.range)
    return;
  act([=](Frame frame, Machine &machine) {
    if (!isTag(frame[value.offset]))
      return;
    Bounded settled = readBounded(frame, *machine.ledger, value);
    machine.ledger->settle(settled);
    frame[value.offset] = 0;
    write(frame, value.offset, 0, settled.bits, value.width);
  });
}

/// Calls `visit(poison, index)` for each cell that may be read.
static void eachShadow(const Layout &layout, Frame frame, auto visit) {
  Cells cells(layout, frame);
  for (uint64_t index = 0; index < cells.count; ++index) {
    uint64_t cell = cells.next();
    if (cell >= cells.buffer->readable)
      return;
    visit(cells.buffer->shadow[cell], index);
  }
}

void Builder::emitOnCells(const Instr &instr, int64_t firstLayout, size_t count,
                          Action then) {
  if (!latitude)
    return emit(instr);
  act([=](Frame frame, Machine &machine) {
    machine.ledger->tidy(machine);
    auto &hidden = machine.ledger->hidden;
    hidden.assign(count, {});
    auto layouts = llvm::ArrayRef(machine.program.layouts).slice(firstLayout);
    for (auto [layout, tags] : llvm::zip(layouts, hidden))
      eachShadow(layout, frame, [&](Poison poison, size_t index) {
        if (!isTag(poison))
          return;
        tags.resize(Cells(layout, frame).count);
        tags[index] = poison;
      });
    // Only now, since the layouts may share cells.
    for (auto [layout, tags] : llvm::zip(layouts, hidden))
      eachShadow(layout, frame, [](Poison &poison, size_t) {
        poison = isTag(poison) ? 0 : poison;
      });
  });
  emit(instr);
  act([=](Frame frame, Machine &machine) {
    auto layouts = llvm::ArrayRef(machine.program.layouts).slice(firstLayout);
    for (auto [layout, tags] : llvm::zip(layouts, machine.ledger->hidden))
      if (!tags.empty())
        eachShadow(layout, frame, [&](Poison &poison, size_t index) {
          poison = tags[index] ? tags[index] : poison;
        });
    then(frame, machine);
  });
}

void Builder::emitExport(const Instr &instr) {
  emitOnCells(instr, instr.k[0], 1, [](Frame, Machine &machine) {
    Ledger &ledger = *machine.ledger;
    auto &bounds = ledger.run.bounds.emplace_back();
    for (Poison tag : ledger.hidden.front())
      bounds.push_back(ledger.read(0, 1, tag).bound);
  });
}

} // namespace bittrue::interp
