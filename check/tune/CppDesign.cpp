// C++ with open types. It is compiled once on carriers, which take their
// formats when the program starts, and once more for each real run.
#include "check/cpp/Respell.h"
#include "check/tune/Design.h"
#include "sim/csim/Cells.h"
#include "support/Text.h"

#include "llvm/Support/Path.h"

namespace bittrue::tune {
namespace {

using Spelling = csim::Declared::Spelling;

/// A carrier leaves its word room for a carry and a sign.
constexpr int carrierWidth = 62;
/// Each carrier of integers has a width of its own, by which a port tells it.
constexpr int narrowestCarrier = 36;

/// A compile, and the kernel with the ports that it has there.
struct Compiled {
  Kernel kernel;
  std::shared_ptr<CsimEngine> engine;
  /// Of each port; the results count on from the arguments.
  std::map<size_t, Format> formats;
};

std::map<size_t, Format> formatsOfPorts(const Kernel &kernel,
                                        const csim::Declared &declared) {
  std::map<size_t, Format> formats;
  auto number = cppOf(kernel).order.begin();
  for (const csim::Declared::Parameter &parameter : declared.parameters)
    for (const csim::Declared::Field &field : parameter.fields)
      if (std::optional<size_t> port = *number++)
        formats[*port] = field.format;
  return formats;
}

llvm::Expected<Compiled> compile(const Kernel &kernel,
                                 const CsimOptions &options) {
  auto engine = makeCsim(kernel, options);
  auto declared = engine ? (*engine)->declarations() : engine.takeError();
  if (!declared)
    return declared.takeError();
  Compiled made{kernel, nullptr, formatsOfPorts(kernel, **declared)};
  auto &[arguments, results] = made.kernel.declared;
  for (const auto &[number, format] : made.formats) {
    Port &port = number < arguments.size() ? arguments[number]
                                           : results[number - arguments.size()];
    port.type = *typeOf(format.element);
    port.fitting = fittingOf(format);
  }
  made.kernel.hinted = made.kernel.declared;
  made.engine = (*engine)->with(made.kernel);
  return made;
}

llvm::Error withAdvice(llvm::Error error) {
  return llvm::handleErrors(std::move(error), [](const LocatedError &why) {
    return refuse(why.location,
                  "with wider types in the place of its own, " + why.text +
                      "; a type from which a template takes its widths cannot "
                      "be tuned, and --pin keeps one as it is");
  });
}

class CppDesign final : public Design {
public:
  CppDesign(const Kernel &kernel, const Samples &samples)
      : Design(samples), kernel(kernel), declared(cppOf(kernel).declared) {
    hasModes = true;
  }

  llvm::Error prepare(const CppChoice &choice, std::vector<Note> &warnings) {
    std::vector<Spelling> chosen = chooseSpellings(choice.out, warnings);
    if (chosen.empty())
      return refuse(kernel.location,
                    "the C++ spells no ap_int and no ap_fixed, "
                    "so there is nothing to tune");
    for (const Spelling &spelling : chosen)
      addSlot(spelling);
    if (llvm::Error error = pin(choice.pins))
      return error;
    // The program may need two of them to be one type.
    if (choice.out.empty() || llvm::errorToBool(compileCarriers()))
      if (llvm::Error error = joinEqualSlots(!choice.out.empty()))
        return error;
    return keepSliced();
  }

  llvm::Error run(const Types &types, Visitor visit) override {
    return runCarriers(types, samples.judged, visit);
  }

  llvm::Error runForReal(const Types &types, Visitor visit) override {
    CsimOptions options = cppOf(kernel).options;
    if (llvm::Error error = respell(options.cpp, declared, changesTo(types)))
      return error;
    llvm::Expected<Compiled> real = compile(kernel, options);
    if (!real)
      return real.takeError();
    const Signature &signature = real->kernel.declared;
    return samples.run(Reference(real->kernel, real->engine),
                       signature.arguments, signature, samples.judged, visit);
  }

  std::string textWith(const Types &types) override {
    CppProgram program = cppOf(kernel).options.cpp;
    llvm::cantFail(respell(program, declared, changesTo(types)));
    return llvm::cantFail(
        program.textOf(declared.files[spans.front().front().first.file]));
  }
  std::string spell(const Format &type) const override {
    return spellingOf(type);
  }

  std::vector<Spread> prove(const Types &, int) override {
    return std::vector<Spread>(slots.size());
  }

private:
  std::vector<Spelling> chooseSpellings(llvm::StringRef out,
                                        std::vector<Note> &warnings) const {
    std::vector<Spelling> all = distinctSpellings(declared);
    if (out.empty())
      return all;
    // hls4ml's library has defaults that its configurations replace.
    std::erase_if(all, [&](const Spelling &each) {
      return llvm::StringRef(declared.files[each.span.first.file])
          .contains("nnet_utils/");
    });
    if (llvm::any_of(all, std::mem_fn(&Spelling::isTypedef)))
      std::erase_if(all, std::not_fn(&Spelling::isTypedef));
    std::map<uint16_t, std::pair<bool, size_t>> claims;
    for (const Spelling &each : all) {
      auto &[isNamed, count] = claims[each.span.first.file];
      isNamed =
          llvm::sys::path::filename(declared.files[each.span.first.file]) ==
          llvm::sys::path::filename(out);
      ++count;
    }
    auto best = llvm::max_element(claims, llvm::less_second());
    for (const auto &[file, claim] : claims)
      if (file != best->first)
        warnings.push_back({"this file spells " +
                                counted(claim.second, "type") +
                                " too; to tune it instead, give --out its name",
                            {declared.files[file]}});
    std::erase_if(all, [&](const Spelling &each) {
      return each.span.first.file != best->first;
    });
    return all;
  }

  void addSlot(const Spelling &spelling) {
    const csim::Element &element = spelling.format.element;
    const csim::Site &site = spelling.span.first;
    Slot &slot = slots.emplace_back(
        Slot{spelling.format,
             {declared.files[site.file], site.line, site.column},
             spelling.owner,
             {spelling.owner}});
    spans.push_back({spelling.span});
    slot.keepsSign = element.kind == csim::Element::Integer;
    int width = slot.keepsSign ? carrierWidth - integers++ : carrierWidth;
    int spare = width - element.width - 1;
    slot.mostFraction =
        slot.keepsSign ? 0 : element.fraction + std::min(spare / 2, 20);
    slot.mostWhole = width - slot.mostFraction - 1;
    // Code asks whether a type is one bit, and then computes otherwise.
    if (spare < 4 || width < narrowestCarrier || element.width == 1)
      slot.kept = TunedType::Basis::Untried;
  }

  /// Makes one slot of all that have equal types. In a small program, each is
  /// then set free again if that compiles.
  llvm::Error joinEqualSlots(bool triesEach) {
    constexpr size_t mostTries = 8;
    std::vector<Slot> apart = slots;
    auto spansApart = spans;
    std::vector<bool> isFree(apart.size());
    auto join = [&] {
      slots.clear();
      spans.clear();
      std::vector<bool> takesMore;
      for (auto [slot, own, staysApart] :
           llvm::zip(apart, spansApart, isFree)) {
        size_t at = 0;
        while (at < slots.size() &&
               (staysApart || !takesMore[at] || slots[at].given != slot.given))
          ++at;
        if (at == slots.size()) {
          slots.push_back(slot);
          spans.push_back(own);
          takesMore.push_back(!staysApart);
          continue;
        }
        if (!llvm::is_contained(slots[at].names, slot.name))
          slots[at].name += ", " + slots[at].names.emplace_back(slot.name);
        slots[at].copies = slots[at].names.size();
        slots[at].kept = std::max(slots[at].kept, slot.kept);
        llvm::append_range(spans[at], own);
      }
    };
    join();
    if (llvm::Error error = compileCarriers())
      return error;
    if (!triesEach || apart.size() > mostTries)
      return llvm::Error::success();
    for (auto &&staysApart : isFree) {
      size_t before = slots.size();
      staysApart = true;
      join();
      staysApart =
          slots.size() > before && !llvm::errorToBool(compileCarriers());
      join();
    }
    return llvm::Error::success();
  }

  /// A type whose bits are picked out must have its own width.
  llvm::Error keepSliced() {
    llvm::Error failure =
        runCarriers(given(), samples.count, [](size_t, const Outcome &) {});
    bool hasChanged = false;
    for (auto [slot, use] : llvm::zip(slots, carried->engine->carrierUses()))
      if (use.isSliced) {
        slot.kept = TunedType::Basis::Sliced;
        hasChanged = true;
      }
    if (!hasChanged)
      return withAdvice(std::move(failure));
    llvm::consumeError(std::move(failure));
    llvm::Error error = compileCarriers();
    return error ? std::move(error) : keepSliced();
  }

  Format carrierOf(size_t index) const {
    const Slot &slot = slots[index];
    Format carrier{{slot.given.element.kind, 8,
                    slot.mostWhole + 1 + slot.mostFraction, true,
                    slot.mostFraction}};
    if (carrier.element.kind == csim::Element::Fixed)
      carrier.saturated = -static_cast<int32_t>(index) - 1;
    return carrier;
  }

  std::vector<Respelling> changesTo(const Types &types) const {
    std::vector<Respelling> changes;
    for (auto [slot, type, places] : llvm::zip(slots, types, spans))
      for (const csim::Span &span : places)
        if (type != slot.given)
          changes.emplace_back(span, spellingOf(type));
    return changes;
  }

  llvm::Error compileCarriers() {
    std::vector<Respelling> changes;
    for (auto [index, slot, places] : llvm::enumerate(slots, spans)) {
      Format spelled = carrierOf(index);
      if (spelled.element.kind == csim::Element::Integer)
        spelled.element.width = -64 * int(index) - spelled.element.width;
      for (const csim::Span &span : places)
        if (!slot.kept)
          changes.emplace_back(span, spellingOf(spelled));
    }
    CsimOptions options = cppOf(kernel).options;
    options.optimize = true;
    options.hlsInclude.clear();
    options.cpp.prelude +=
        "#ifdef __cplusplus\n#include <bittrue/carriers.h>\n#endif\n";
    llvm::Error error = respell(options.cpp, declared, changes);
    auto made = error ? std::move(error) : compile(kernel, options);
    if (!made)
      return withAdvice(made.takeError());
    carried = std::move(*made);
    ofArguments.assign(kernel.declared.arguments.size(), std::nullopt);
    for (auto [number, slot] : llvm::enumerate(ofArguments))
      for (size_t index = 0; index < slots.size(); ++index)
        if (!slots[index].kept && carried->formats[number] == carrierOf(index))
          slot = index;
    return llvm::Error::success();
  }

  llvm::Error runCarriers(const Types &types, size_t most, Visitor visit) {
    std::vector<csim::Carrier> carriers;
    for (auto [slot, type] : llvm::zip(slots, types))
      carriers.push_back({type, slot.mostFraction - type.element.fraction});
    carried->engine->carry(carriers);
    return samples.run(Reference(carried->kernel, carried->engine),
                       argumentsWith(kernel, types), carried->kernel.declared,
                       most, visit);
  }

  std::vector<Spread> observeInside(const Types &types, bool) override {
    if (llvm::errorToBool(
            runCarriers(types, samples.count, [](size_t, const Outcome &) {})))
      return {};
    std::vector<Spread> spreads(slots.size());
    for (auto [spread, slot, use] :
         llvm::zip(spreads, slots, carried->engine->carrierUses())) {
      if (use.low > use.high)
        continue;
      auto real = [&](long double steps) {
        return std::ldexp(steps, -slot.mostFraction);
      };
      spread = {real(use.low), real(use.high), use.overflows != 0};
      spread.histogram.zeros = use.byLength[0];
      for (int length = 1; length < 64; ++length)
        if (use.byLength[length])
          spread.histogram.byBit[length - 1 - slot.mostFraction] =
              use.byLength[length];
    }
    return spreads;
  }

  const Kernel &kernel;
  const csim::Declared &declared;
  /// Of each slot.
  std::vector<std::vector<csim::Span>> spans;
  int integers = 0;
  std::optional<Compiled> carried;
};

} // namespace

llvm::Expected<std::unique_ptr<Design>>
makeCppDesign(const Kernel &kernel, const Samples &samples,
              const CppChoice &choice, std::vector<Note> &warnings) {
  auto design = std::make_unique<CppDesign>(kernel, samples);
  if (llvm::Error error = design->prepare(choice, warnings))
    return error;
  return design;
}

} // namespace bittrue::tune
