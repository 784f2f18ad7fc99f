// IR with open types. Each candidate is the text that would be written.
#include "check/inputs/Domain.h"
#include "check/proof/Attempt.h"
#include "check/retype/Retyper.h"
#include "check/tune/Design.h"
#include "data/Fit.h"
#include "interp/observe/Meter.h"
#include "ir/lint/Lint.h"
#include "prove/Bounds.h"
#include "sim/csim/Cells.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace bittrue::tune {
namespace {

size_t countErrors(const Module &module) {
  return llvm::count_if(lint(module), [](const Suspicion &suspicion) {
    return suspicion.finding.isError();
  });
}

class IrDesign final : public Design {
public:
  IrDesign(const Kernel &kernel, const Samples &samples,
           std::unique_ptr<Retyper> made, const EngineOptions &options)
      : Design(samples), retyper(std::move(made)), kernel(kernel),
        options(options) {
    ofArguments = retyper->ofArguments;
    for (const FreeType &type : retyper->types) {
      const auto &[kind, width, isSigned, fraction] = type.given;
      Slot &slot = slots.emplace_back(
          Slot{{{kind == ElementType::Kind::Fixed ? csim::Element::Fixed
                                                  : csim::Element::Integer,
                 0, static_cast<int32_t>(width), isSigned, fraction}},
               type.location,
               !type.names.empty()        ? llvm::join(type.names, ", ")
               : !type.otherNames.empty() ? "!" + type.otherNames.front()
                                          : "(no name)",
               type.names,
               static_cast<unsigned>(type.names.size())});
      llvm::append_range(slot.names, type.otherNames);
      slot.keepsSign = type.keepsSign;
      slot.hasOtherReader = type.hasOtherReader;
      slot.mostWhole = std::max(slot.mostWhole, wholeOf(slot.given));
      if (type.mostWidth != UINT_MAX) {
        int spare = std::max<int>(type.mostWidth - width, 0);
        slot.mostFraction = fraction + spare / 2;
        slot.mostWhole = wholeOf(slot.given) + spare - spare / 2;
      }
      if (type.isSliced)
        slot.kept = TunedType::Basis::Sliced;
    }
  }

  llvm::Error run(const Types &types, Visitor visit) override {
    llvm::Expected<Kernel> own = kernelWith(types);
    auto reference =
        own ? Reference::of(*own, options.interp) : own.takeError();
    if (!reference)
      return reference.takeError();
    return samples.run(*reference, argumentsWith(kernel, types), own->declared,
                       samples.judged, visit);
  }

  llvm::Error runForReal(const Types &types, Visitor visit) override {
    llvm::Expected<Kernel> own = kernelWith(types);
    if (!own)
      return own.takeError();
    if (countErrors(*own->module) > countErrors(*kernel.module))
      return refuse(kernel.location, "these types contradict a mark or a hint");
    auto jit = makeEngine(EngineKind::Jit, *own, options);
    if (!jit)
      return jit.takeError();
    // Native code shows globals and prints without their types.
    std::map<size_t, Outcome> typed;
    if (llvm::Error error = run(types, [&](size_t sample, const Outcome &all) {
          typed[sample] = {.printed = all.printed, .globals = all.globals};
        }))
      return error;
    std::vector<Port> ports = own->declared.outputs();
    return samples.run(
        TrialLoop(**jit, own->declared), argumentsWith(kernel, types),
        own->declared, samples.judged, [&](size_t sample, Outcome outcome) {
          for (auto [tensor, port] : llvm::zip(outcome.outputs, ports))
            tensor.reinterpret(port.type);
          typed[sample].outputs = std::move(outcome.outputs);
          visit(sample, typed[sample]);
          typed.erase(sample);
        });
  }

  std::string textWith(const Types &types) override {
    return retyper->textWith(llvm::map_to_vector(
        types, [](const Format &type) { return elementOf(type); }));
  }
  std::string spell(const Format &type) const override {
    return toString(elementOf(type));
  }

  std::vector<Spread> prove(const Types &types, int spare) override {
    Types roomy = types;
    for (auto [slot, type] : llvm::zip(slots, roomy))
      type.element.width += slot.kept ? 0 : spare;
    std::vector<Spread> bounds(slots.size());
    std::optional<Kernel> twin = llvm::expectedToOptional(kernelWith(roomy));
    if (!twin || llvm::any_of(kernel.declared.arguments, [](const Port &port) {
          return llvm::is_contained(port.shape, dynamicSize);
        }))
      return bounds;
    auto indices = retyper->indicesIn(*twin);
    std::set<size_t> unbounded;
    for (const auto &[id, extents] :
         prove::boundValues(*twin, rangesFor(*twin), stepsOfCheck)) {
      auto index = indices.find(id);
      if (index == indices.end())
        continue;
      const csim::Element &element = roomy[index->second].element;
      if (const auto &extent = extents[element.isSigned])
        bounds[index->second].add(realOf(extent->first, element.fraction),
                                  realOf(extent->second, element.fraction));
      else
        unbounded.insert(index->second);
    }
    for (auto [index, type] : llvm::enumerate(retyper->types))
      if (unbounded.contains(index) || !type.isScalar)
        bounds[index] = {};
    return bounds;
  }

  std::unique_ptr<Retyper> retyper;

private:
  llvm::Expected<Kernel> kernelWith(const Types &types) {
    auto module = Module::parse(textWith(types), kernel.module->name());
    return module ? findKernel(*module, kernel.top) : module.takeError();
  }

  std::vector<prove::Argument> rangesFor(const Kernel &twin) const {
    std::vector<prove::Argument> all;
    for (auto [argument, port] :
         llvm::zip(samples.arguments, twin.declared.arguments)) {
      Domain domain = Domain::whole(port.type);
      auto steps = [&](long double number) {
        return BigInt(std::floor(std::ldexp(number, port.type.fraction)));
      };
      if (!port.type.isFloat() && std::isfinite(argument.high - argument.low) &&
          domain.contains(steps(argument.low)) &&
          domain.contains(steps(argument.high)))
        domain = {port.type, steps(argument.low), steps(argument.high)};
      all.push_back({withNumbersIn(argument.at(0), port.type),
                     samples.isConstant(argument), domain.low, domain.high});
    }
    return all;
  }

  std::vector<Spread> observeInside(const Types &types,
                                    bool withHistograms) override {
    std::optional<Kernel> own = llvm::expectedToOptional(kernelWith(types));
    auto meter =
        own ? llvm::expectedToOptional(Meter::make(*own, options.interp))
            : std::nullopt;
    if (!meter ||
        llvm::errorToBool(samples.run(
            (*meter)->interpreter(), argumentsWith(kernel, types),
            own->declared, samples.count, [](size_t, const Outcome &) {})))
      return {};
    std::vector<Spread> spreads(slots.size());
    auto indices = retyper->indicesIn(*own);
    (*meter)->eachValue([&](const Metered &value) {
      auto index = indices.find(value.id);
      if (index == indices.end())
        return;
      Spread &spread = spreads[index->second];
      for (const Seen *seen : {&value.values, &value.exact})
        if (seen->count)
          spread.add(realOf(seen->low, value.type.fraction),
                     realOf(seen->high, value.type.fraction));
      spread.overflows |= value.exact.outside > 0;
    });
    for (auto [spread, type] : llvm::zip(spreads, retyper->types))
      if (type.constants && !spread.isEmpty())
        spread.add(type.constants->first, type.constants->second);
    if (withHistograms)
      countMagnitudes(*own, types, spreads);
    return spreads;
  }

  /// On as many samples as take a million steps.
  void countMagnitudes(const Kernel &own, const Types &types,
                       std::vector<Spread> &spreads) const {
    constexpr uint64_t mostSteps = 1 << 20;
    auto printing = llvm::expectedToOptional(
        Reference::of(retyper->printingValues(own), {}));
    if (!printing || samples.steps > mostSteps)
      return;
    llvm::consumeError(samples.run(
        *printing, argumentsWith(kernel, types), own.declared,
        std::min<size_t>(samples.judged, mostSteps / samples.steps),
        [&](size_t, const Outcome &outcome) {
          for (const auto &[format, values] : outcome.printed)
            if (size_t index = 0;
                llvm::to_integer(format.value_or(""), index) &&
                index < spreads.size() && values.size() == 1)
              spreads[index].histogram.add(realsOf(values.front()).front());
        }));
  }

  const Kernel &kernel;
  EngineOptions options;
};

} // namespace

llvm::Expected<std::unique_ptr<Design>>
makeIrDesign(const Kernel &kernel, const Samples &samples, const Judge &judge,
             const EngineOptions &options, llvm::ArrayRef<std::string> pins) {
  auto retyper = Retyper::make(kernel);
  if (!retyper)
    return retyper.takeError();
  auto design =
      std::make_unique<IrDesign>(kernel, samples, std::move(*retyper), options);
  if (design->slots.empty())
    return refuse(kernel.location,
                  "no port and no named buffer has an integer or fixed-point "
                  "type, so there is nothing to tune");
  if (llvm::Error error = design->pin(pins))
    return error;
  auto scoreOf = [&](bool keepsLosses) {
    design->retyper->keepsLosses = keepsLosses;
    return judge.score(
        [&](Visitor visit) { return design->run(design->given(), visit); });
  };
  // A cast that wraps or rounds may be meant to.
  Score lossy = scoreOf(true), exact = scoreOf(false);
  design->retyper->keepsLosses =
      !exact.meetsBudget &&
      (lossy.meetsBudget || 2 * lossy.noise < exact.noise);
  return design;
}

} // namespace bittrue::tune
