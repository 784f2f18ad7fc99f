// Registers and arithmetic. BuilderControl.cpp has the control flow.
#include "interp/compile/Builder.h"

#include "llvm/Support/CheckedArithmetic.h"

namespace bittrue::interp {

using namespace semantics;

Sum::Sum(Reg reg) {
  if (std::optional<int64_t> value = reg.constant())
    constant = *value;
  else
    terms.emplace_back(reg, 1);
}

Sum Sum::operator+(const Sum &other) const {
  Sum sum = *this;
  llvm::AddOverflow(constant, other.constant, sum.constant);
  for (auto [reg, factor] : other.terms) {
    auto *same = llvm::find_if(
        sum.terms, [&](auto &term) { return term.first.offset == reg.offset; });
    if (same == sum.terms.end())
      sum.terms.emplace_back(reg, factor);
    else
      llvm::AddOverflow(same->second, factor, same->second);
  }
  return sum;
}

Sum Sum::operator*(int64_t factor) const {
  Sum product = *this;
  llvm::MulOverflow(constant, factor, product.constant);
  for (auto &term : product.terms)
    llvm::MulOverflow(term.second, factor, term.second);
  return product;
}

std::optional<Range> Sum::range() const {
  Range total{constant, constant};
  for (const auto &[reg, factor] : terms) {
    if (!reg.range)
      return std::nullopt;
    auto [low, high] = *reg.range;
    if (factor < 0)
      std::swap(low, high);
    auto least = llvm::checkedMulAdd(low, factor, total.least);
    auto greatest = llvm::checkedMulAdd(high, factor, total.greatest);
    if (!least || !greatest)
      return std::nullopt;
    total = {*least, *greatest};
  }
  return total;
}

bool Sum::isVarying() const {
  return llvm::any_of(terms, [](auto &term) { return term.first.isVarying; });
}

uint32_t Builder::site(llvm::StringRef rule, const llvm::Twine &text) {
  Site &site = program.sites.emplace_back(describe());
  site.rule = rule;
  site.text = text.str();
  return program.sites.size() - 1;
}

Reg Builder::fresh(unsigned width, bool isVarying) {
  // The values of a varying register start on a cache line.
  if (isVarying)
    frameWords = llvm::alignTo(frameWords + 1, 8) - 1;
  Reg reg{frameWords, width, isVarying};
  frameWords += reg.slot().words;
  return reg;
}

Reg Builder::handle() {
  handles.push_back(frameWords);
  return fresh(64, false);
}

Reg Builder::constant(unsigned width, const BigInt &value) {
  BigInt bits = Width<BigInt>(width).wrap(value);
  auto [entry, isNew] = constants.try_emplace({width, bits});
  Reg &reg = entry->second;
  if (!isNew)
    return reg;
  reg = poison(width, /*site=*/0);
  export_bits(bits, program.constants.back().begin(), 64, /*msv_first=*/false);
  if (width == 64) {
    auto index = static_cast<int64_t>(program.constants.back().front());
    reg.range = {index, index};
  }
  return reg;
}

Reg Builder::poison(unsigned width, uint32_t site) {
  Reg reg = fresh(width, false);
  prologue.push_back({.run = handlers::constant(),
                      .result = reg.offset,
                      .site = site,
                      .k = {std::ssize(program.constants)}});
  program.constants.emplace_back(wordsOf(width));
  spreadConstants.try_emplace(reg.offset);
  return reg;
}

Reg Builder::spread(Reg value) {
  if (value.isVarying || !hasLanes())
    return value;
  auto known = spreadConstants.find(value.offset);
  bool isConstant = known != spreadConstants.end();
  if (isConstant && known->second)
    return {known->second->offset, value.width, true};
  Reg result = fresh(value.width, true);
  (isConstant ? prologue : code)
      .push_back({.run = handlers::broadcast(value.width),
                  .result = result.offset,
                  .a = value.offset,
                  .width = value.width});
  if (isConstant)
    known->second = result;
  return result;
}

Reg Builder::agree(Reg value) {
  settle(value);
  if (!value.isVarying)
    return value;
  Reg result = fresh(value.width, false);
  emit({.run = handlers::agree(),
        .result = result.offset,
        .a = value.offset,
        .width = value.width});
  return result;
}

void Builder::assign(llvm::ArrayRef<Reg> variables,
                     llvm::ArrayRef<Reg> values) {
  auto move = [&](Reg to, Reg from) {
    if (to.isVarying != from.isVarying)
      from = to.isVarying ? spread(from) : agree(from);
    if (to.offset != from.offset)
      emit({.run = handlers::move(to.width, to.isVarying),
            .result = to.offset,
            .a = from.offset,
            .width = to.width});
    return to;
  };
  // A value that an earlier move would overwrite is saved first.
  llvm::SmallDenseSet<uint32_t> overwritten;
  Regs sources(values);
  for (auto [variable, source] : llvm::zip_equal(variables, sources)) {
    if (overwritten.contains(source.offset))
      source = move(fresh(source.width, source.isVarying), source);
    overwritten.insert(variable.offset);
  }
  for (auto [variable, source] : llvm::zip(variables, sources))
    move(variable, source);
}

int64_t Builder::list(llvm::ArrayRef<Reg> regs) {
  std::vector<Slot> &slots = program.lists.emplace_back();
  for (const Reg &reg : regs)
    slots.push_back(reg.slot());
  return std::ssize(program.lists) - 1;
}

Reg Builder::compute(llvm::function_ref<Handler(bool)> handler, unsigned width,
                     Regs operands, Instr instr) {
  if (latitude &&
      !llvm::all_of(operands, [](Reg reg) { return reg.range.has_value(); }))
    return carrying(bounds::opaque(), operands,
                    [&] { return compute(handler, width, operands, instr); });
  bool isVarying =
      llvm::any_of(operands, [](Reg reg) { return reg.isVarying; });
  for (Reg &operand : operands) {
    program.isSpoilt |= strip && strip->steps.contains(operand.offset);
    operand = isVarying ? spread(operand) : operand;
  }
  // Steps stand for time, which wide words take much more of.
  if (unsigned words = wordsOf(instr.width); words > 2)
    straightOps += 8 + words * words / 4;
  size_t count = operands.size();
  operands.resize(3, operands.front());
  Reg result = fresh(width, isVarying);
  instr.run = handler(isVarying);
  instr.result = result.offset;
  instr.a = operands[0].offset;
  instr.b = operands[1].offset;
  instr.c = operands[2].offset;
  operands.truncate(count);
  operands.push_back(result);
  emit(instr, operands);
  return result;
}

static Recast recastOf(unsigned from, unsigned to, bool isSigned) {
  if (from > 64 || to > 64)
    return {};
  return {uint64_t{isSigned} << (from - 1),
          llvm::maskTrailingOnes<uint64_t>(to)};
}

Reg Builder::recastable(Reg result) const {
  if (result.width <= 64)
    result.maker = code.size() - 1;
  return result;
}

Reg Builder::resizeInPlace(Reg value, unsigned width, bool isSigned) {
  if (!value.maker || latitude || width > 64 ||
      (width >= value.width && !isSigned) || width == value.width)
    return resize(value, width, isSigned);
  code[*value.maker].recast = recastOf(value.width, width, isSigned);
  return {value.offset, width, value.isVarying};
}

Reg Builder::resize(Reg value, unsigned width, bool isSigned) {
  if (width == value.width)
    return value;
  if (latitude)
    return carrying(bounds::resizing(isSigned), {value},
                    [&] { return resize(value, width, isSigned); });
  // Registers hold their bits zero-extended already.
  if (!isSigned && width > value.width &&
      wordsOf(width) == wordsOf(value.width))
    return {value.offset, width, value.isVarying};
  return compute(
      [&](bool isVarying) {
        return handlers::resize(value.width, width, isVarying);
      },
      width, {value},
      {.width = width,
       .k = {value.width, isSigned},
       .recast = recastOf(value.width, width, isSigned)});
}

Reg Builder::select(Reg condition, Reg ifTrue, Reg ifFalse) {
  if (latitude)
    return carrying(bounds::selecting(), {condition, ifTrue, ifFalse},
                    [&] { return select(condition, ifTrue, ifFalse); });
  unsigned width = ifTrue.width;
  return compute(
      [&](bool isVarying) { return handlers::select(width, isVarying); }, width,
      {condition, ifTrue, ifFalse}, {.width = width});
}

Reg Builder::poisonIf(Reg value, Reg condition, uint32_t site) {
  if (latitude)
    return carrying(bounds::passing(), {value, condition},
                    [&] { return poisonIf(value, condition, site); });
  return compute(handlers::poisonIf, value.width, {value, condition},
                 {.width = value.width, .site = site});
}

static uint32_t sliceSite(Builder &builder) {
  return builder.site("bit-out-of-range",
                      "names bits that the number does not have");
}

Reg Builder::extractBits(Reg value, Reg high, Reg low, unsigned width) {
  Reg bits = compute(
      [&](bool isVarying) {
        return handlers::extractBits(value.width, isVarying);
      },
      value.width, {value, low, high},
      {.width = value.width, .site = sliceSite(*this)});
  return resize(bits, width, /*isSigned=*/false);
}

Reg Builder::insertBits(Reg value, Reg high, Reg low, Reg part) {
  if (latitude)
    return carrying(bounds::opaque(), {value, high, low, part},
                    [&] { return insertBits(value, high, low, part); });
  part = spread(resize(part, value.width, /*isSigned=*/false));
  return compute(
      [&](bool isVarying) {
        return handlers::insertBits(value.width, isVarying);
      },
      value.width, {spread(value), low, high},
      {.width = value.width, .site = sliceSite(*this), .k = {part.offset}});
}

Reg Builder::evaluate(const Sum &sum) {
  for (const auto &term : sum.terms)
    settle(term.first);
  Sum uniform = sum;
  llvm::erase_if(uniform.terms,
                 [](auto &term) { return term.first.isVarying; });
  auto isPlainReg = [&] {
    return uniform.constant == 0 && uniform.terms.size() == 1 &&
           uniform.terms.front().second == 1;
  };
  while (!uniform.terms.empty() && !isPlainReg()) {
    Reg partial = fresh(64, false);
    Instr instr{.run = handlers::linear(),
                .result = partial.offset,
                .k = {std::exchange(uniform.constant, 0)}};
    // An unused operand repeats the last, with a factor of 0.
    std::pair<Reg, int64_t> term;
    for (auto [which, operand] :
         llvm::enumerate(std::array{&instr.a, &instr.b, &instr.c})) {
      term.second = 0;
      if (!uniform.terms.empty())
        term = uniform.terms.pop_back_val();
      *operand = term.first.offset;
      instr.k[which + 1] = term.second;
    }
    emit(instr);
    uniform.terms.emplace_back(partial, 1);
  }

  Reg total = uniform.terms.empty() ? index(uniform.constant)
                                    : uniform.terms.front().first;
  for (auto [reg, factor] : sum.terms) {
    if (!reg.isVarying)
      continue;
    Reg term = factor == 1 ? reg : integer<Mul>(reg, factor);
    total = total.constant() == 0 ? term : integer<Add>(total, term);
  }
  total.range = sum.range();
  if (int64_t step = laneStepOf(sum))
    strip->steps[total.offset] = step;
  return total;
}

Sum Builder::multiply(const Sum &a, const Sum &b) {
  if (a.terms.empty())
    return b * a.constant;
  if (b.terms.empty())
    return a * b.constant;
  return integer<Mul>(evaluate(a), evaluate(b));
}

Reg Builder::computeReal(Handler (*handler)(ElementType, bool),
                         ElementType type, unsigned width, Regs operands,
                         int64_t immediate) {
  return compute(
      [&](bool isVarying) { return handler(type, isVarying); }, width,
      std::move(operands),
      {.width = width, .k = {immediate, 0, 0, static_cast<int>(type.kind)}});
}

Reg Builder::compareReals(ElementType type, unsigned relations, Reg a, Reg b) {
  if (latitude)
    return carrying(bounds::comparingReals(type, relations), {a, b},
                    [&] { return compareReals(type, relations, a, b); });
  return computeReal(handlers::compareReals, type, 1, {a, b}, relations);
}

Reg Builder::math(ElementType type, const MathFunction &function,
                  llvm::ArrayRef<Reg> operands) {
  if (latitude)
    return carrying(bounds::calling(type, function), Regs(operands),
                    [&] { return math(type, function, operands); });
  return computeReal(handlers::math, type, type.width, Regs(operands),
                     std::bit_cast<int64_t>(&function));
}

Reg Builder::poisonIfAny(Reg value, ElementType type,
                         llvm::ArrayRef<Reg> floats, Excluded excluded,
                         uint32_t site) {
  if (floats.empty())
    return value;
  if (latitude) {
    Regs operands{value};
    llvm::append_range(operands, floats);
    return carrying(bounds::passing(), operands, [&] {
      return poisonIfAny(value, type, floats, excluded, site);
    });
  }
  if (type.isFloat8()) {
    ElementType wide = ElementType::floating(64);
    Regs widened(floats);
    for (Reg &each : widened)
      each = convertReal(each, type, wide);
    return poisonIfAny(value, wide, widened, excluded, site);
  }
  // Without its sign, a NaN is above infinity.
  FloatFormat format = FloatFormat::of(type);
  int64_t magnitude = format.signBit() - 1, infinity = format.infinity();
  llvm::ArrayRef<Reg> two = floats.take_front(2);
  value = compute(handlers::poisonIfAny, value.width,
                  {value, two.front(), two.back()},
                  {.site = site,
                   .k = {magnitude, infinity + !excluded.infinities,
                         excluded.nans ? magnitude : infinity}});
  return poisonIfAny(value, type, floats.drop_front(two.size()), excluded,
                     site);
}

Reg Builder::convertReal(Reg value, ElementType from, ElementType to,
                         Rounding rounding) {
  if (latitude)
    return carrying(bounds::converting(from, to, rounding), {value},
                    [&] { return convertReal(value, from, to, rounding); });
  if (!from.isFloat())
    return compute(
        [&](bool isVarying) {
          bool isQuick =
              to.width == 64 &&
              from.width + !from.isSigned <= (from.width <= 64 ? 64 : 128) &&
              std::abs(from.fraction) <= 800;
          return isQuick ? handlers::wordToDouble(from.width, isVarying)
                         : handlers::integerToReal(to, isVarying);
        },
        to.width, {value},
        {.width = from.width,
         .k = {-from.fraction, from.isSigned, 0, static_cast<int>(to.kind)}});

  if (from.width < 64)
    value = computeReal(handlers::widenReal, from, 64, {value});
  if (to.isFloat())
    return to.width == 64 ? value
                          : computeReal(handlers::narrowReal, to, to.width,
                                        {value}, static_cast<int>(rounding));
  bool isFixed = to.kind == ElementType::Kind::Fixed;
  return compute(
      isFixed ? handlers::realToFixed : handlers::realToInteger, to.width,
      {value},
      {.width = to.width,
       .site = site("float-out-of-range",
                    "converts a float that " + toString(to) + " cannot hold"),
       .k = {to.fraction, to.isSigned}});
}

} // namespace bittrue::interp
