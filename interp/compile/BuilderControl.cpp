// The control flow of Builder: branches, loops, masks, calls and step counts.
#include "interp/compile/Builder.h"

#include "llvm/Support/CheckedArithmetic.h"

namespace bittrue::interp {

using namespace semantics;

Builder::Label Builder::label() {
  labels.push_back(0);
  return {labels.size() - 1};
}

void Builder::emitJump(Instr instr, Label target) {
  instr.k[0] = target.id;
  jumps.push_back(code.size());
  emit(instr);
}

void Builder::jump(Label target, int64_t steps) {
  emitJump({.run = handlers::jump(), .site = site(), .k = {0, steps}}, target);
}

void Builder::jumpUnless(Reg condition, Label target) {
  emitJump({.run = handlers::jumpUnless(),
            .a = agree(condition).offset,
            .site = site()},
           target);
}

Function Builder::finish(llvm::ArrayRef<Reg> parameters) {
  for (size_t at : jumps)
    code[at].k[0] = static_cast<int64_t>(labels[code[at].k[0]] - at);
  llvm::append_range(prologue, code);
  return {std::move(prologue), frameWords, program.lists[list(parameters)],
          std::move(handles), llvm::SaturatingAdd(straightOps, nestedSteps)};
}

void Builder::branch(Reg condition, Body ifTrue, Body ifFalse) {
  Label otherwise = label(), end = label();
  if (!condition.isVarying) {
    jumpUnless(condition, otherwise);
    ifTrue();
    if (ifFalse)
      jump(end);
    place(otherwise);
    if (ifFalse)
      ifFalse();
    place(end);
    return;
  }
  Reg arriving = fresh(64, false);
  emit({.run = handlers::saveLanes(), .result = arriving.offset});
  auto side = [&](bool taken, Body body, Label next) {
    emitJump({.run = handlers::enterLanes(),
              .a = condition.offset,
              .b = arriving.offset,
              .k = {0, taken}},
             next);
    body();
    place(next);
  };
  side(true, ifTrue, otherwise);
  if (ifFalse)
    side(false, ifFalse, end);
  emit({.run = handlers::restoreLanes(), .a = arriving.offset});
}

int64_t Builder::countSteps(uint64_t trips, Body body) {
  uint64_t outerOps = std::exchange(straightOps, 1);
  uint64_t outerSteps = std::exchange(nestedSteps, 0);
  body();
  nestedSteps = llvm::SaturatingMultiplyAdd(
      trips, llvm::SaturatingAdd(straightOps, nestedSteps), outerSteps);
  return std::exchange(straightOps, outerOps);
}

void Builder::loopWhile(llvm::function_ref<Reg()> condition, Body body) {
  Label head = label(), end = label();
  Reg arriving = fresh(64, false), running = fresh(64, false);
  if (hasLanes())
    emit({.run = handlers::saveLanes(), .result = arriving.offset});
  place(head);
  int64_t steps = countSteps(1, [&] {
    Reg holds = condition();
    if (holds.isVarying) {
      emit({.run = handlers::saveLanes(), .result = running.offset});
      emitJump({.run = handlers::enterLanes(),
                .a = holds.offset,
                .b = running.offset,
                .k = {0, true}},
               end);
    } else {
      jumpUnless(holds, end);
    }
    body();
  });
  jump(head, steps);
  place(end);
  if (hasLanes())
    emit({.run = handlers::restoreLanes(), .a = arriving.offset});
}

/// The usual loop: its bounds are uniform and confined, and its step constant.
void Builder::loopIndices(Reg lower, Reg upper, Reg stride, int64_t together,
                          llvm::function_ref<void(Reg)> body) {
  Label head = label(), end = label();
  Reg counter = fresh(64, false);
  assign(counter, lower);
  if (lower.range->greatest >= upper.range->least)
    jumpUnless(integer<LessS>(lower, upper), end);

  uint64_t trips = 0;
  if (int64_t first = lower.range->least; first < upper.range->greatest) {
    uint64_t span = static_cast<uint64_t>(upper.range->greatest) - first - 1;
    trips = span / *stride.constant() + 1;
    if (lower.constant())
      span -= span % *stride.constant();
    counter.range = {first, static_cast<int64_t>(first + span)};
  }
  // The ranges of a tile's bounds say little of its length. Forecast.h does.
  if (!lower.constant() || !upper.constant())
    trips = std::min<uint64_t>(trips, 1);
  place(head);
  int64_t steps = countSteps(trips, [&] { body(counter); });
  if (together > 1)
    stride = index(*stride.constant() * laneCount);
  emitJump({.run = handlers::nextIteration(),
            .result = counter.offset,
            .a = upper.offset,
            .b = stride.offset,
            .site = site(),
            .k = {0, steps * (strip ? strip->length : together)}},
           head);
  place(end);
}

void Builder::loop(Reg lower, Reg upper, Reg stride,
                   llvm::function_ref<void(Reg)> body, bool isSigned) {
  if (isSigned && lower.range && upper.range && stride.constant() > 0 &&
      llvm::checkedAdd(upper.range->greatest, *stride.constant()))
    return loopIndices(lower, upper, stride, /*together=*/1, body);

  auto less = [&](Reg a, Reg b) {
    return isSigned ? integer<LessS>(a, b) : integer<LessU>(a, b);
  };
  require(less(constant(stride.width, 0), stride), "bad-step",
          "has a step that is not positive");
  Reg counter = fresh(lower.width, lower.isVarying || stride.isVarying);
  assign(counter, lower);
  loopWhile([&] { return less(counter, upper); },
            [&] {
              body(counter);
              Reg next = integer<Add>(counter, stride);
              require(less(counter, next), "counter-overflow",
                      "steps its counter past the largest integer");
              assign(counter, next);
            });
}

void Builder::loopInStrips(Reg lower, Reg upper, int64_t step, int64_t trips,
                           llvm::function_ref<void(Reg)> body) {
  program.hasStrips = true;
  int64_t length = trips / llvm::divideCeilSigned(trips, int64_t{laneCount});
  loopIndices(lower, upper, index(step), length, [&](Reg counter) {
    strip = {fresh(64, false), length, {{counter.offset, step}}};
    strip->lastLane.range = {0, laneCount - 1};
    emit({.run = handlers::enterStrip(),
          .result = strip->lastLane.offset,
          .a = counter.offset,
          .b = upper.offset,
          .k = {step}});
    body(counter);
    emit({.run = handlers::leaveStrip()});
    strip.reset();
  });
}

int64_t Builder::laneStepOf(const Sum &sum) {
  int64_t step = 0;
  for (const auto &[reg, factor] : sum.terms)
    if (int64_t own = strip ? strip->steps.lookup(reg.offset) : 0) {
      std::optional<int64_t> more = llvm::checkedMulAdd(own, factor, step);
      program.isSpoilt |= !more || !llvm::isInt<40>(*more);
      step = program.isSpoilt ? 0 : *more;
    }
  return step;
}

void Builder::loopOver(llvm::ArrayRef<Reg> sizes,
                       llvm::function_ref<void(llvm::ArrayRef<Reg>)> body) {
  Regs point;
  auto nest = [&](auto &self) -> void {
    if (point.size() == sizes.size())
      return body(point);
    loop(index(0), sizes[point.size()], index(1), [&](Reg counter) {
      point.push_back(counter);
      self(self);
    });
  };
  nest(nest);
}

void Builder::require(Reg condition, llvm::StringRef rule,
                      const llvm::Twine &text) {
  // What the other side requires is its own affair.
  if (latitude)
    act([=](Frame frame, Machine &) {
      if (isTag(frame[condition.offset]))
        frame[condition.offset] = 0;
    });
  emit({.run = handlers::require(condition.isVarying),
        .a = condition.offset,
        .site = site(rule, text)});
}

void Builder::call(size_t function, llvm::ArrayRef<Reg> arguments,
                   llvm::ArrayRef<Reg> results, llvm::StringRef task) {
  // Charging for the call itself lets recursion run into the limit too.
  constexpr int64_t callSteps = 8;
  nestedSteps = llvm::SaturatingAdd(nestedSteps,
                                    program.functions[function].estimatedSteps,
                                    uint64_t{callSteps});
  emit({.run = task.empty() ? handlers::call() : handlers::spawn(),
        .site = site("", task),
        .k = {static_cast<int64_t>(function), list(arguments), list(results),
              callSteps}});
}

void Builder::leave(llvm::ArrayRef<Reg> results) {
  emit({.run = handlers::leave(), .k = {list(results)}});
}

} // namespace bittrue::interp
