#include "check/explain/FirstOp.h"

#include "check/compare/JoinedCalls.h"
#include "check/explain/FirstTosaOp.h"

namespace bittrue {
namespace {

Prober modelled(const Session &session, const Kernel &model) {
  return [&session, model](llvm::ArrayRef<Probe> probes, const Trace &) {
    return makeEngine(
        EngineKind::Interp, withProbes(model, probes),
        {.interp = {.maxSteps = llvm::SaturatingMultiply<uint64_t>(
                        session.reference.options.maxSteps, 64)}});
  };
}

/// Null for a rival whose ops do not match the kernel's one by one.
Prober proberOf(const Session &session, const Rival &rival) {
  if (rival.usersCpp)
    return [&](llvm::ArrayRef<Probe> probes,
               const Trace &trace) -> llvm::Expected<std::unique_ptr<Engine>> {
      std::set<unsigned> lines;
      for (const TracedOp &op : trace.ops)
        if (op.kind <= TracedOp::Kind::Load || op.kind == TracedOp::Kind::Call)
          lines.insert(op.location.line);
      CsimOptions options = *rival.usersCpp;
      // A frontend's comments, which name the IR's lines, are in its one file.
      const std::string &first = options.cpp.files.front();
      auto text = options.cpp.textOf(first);
      if (llvm::Error error = text ? withProbes(*text, probes, lines)
                                         .moveInto(options.cpp.texts[first])
                                   : text.takeError())
        return error;
      return makeCsim(session.kernel, options);
    };
  if (!rival.remake || !rival.transformed.empty())
    return nullptr;
  return [&](llvm::ArrayRef<Probe> probes, const Trace &) {
    return rival.remake(
        withProbes(rival.version.value_or(session.kernel), probes));
  };
}

/// Gives what the calls print as the outcome of the trial that joins them.
class JoinedEngine final : public Engine {
public:
  JoinedEngine(std::unique_ptr<Engine> engine, llvm::ArrayRef<Trial> calls)
      : engine(std::move(engine)), calls(calls) {}

  llvm::Expected<std::vector<Outcome>> run(llvm::ArrayRef<Trial>) override {
    auto outcomes = engine->runCalls(calls, /*goesOn=*/false);
    if (!outcomes)
      return outcomes;
    std::vector<Outcome> all(1, {outcomes->back().status});
    for (const Outcome &call : *outcomes)
      llvm::append_range(all.front().printed, call.printed);
    return all;
  }

private:
  std::unique_ptr<Engine> engine;
  llvm::ArrayRef<Trial> calls;
};

/// Without a prober, only to where the value comes from.
void follow(const Session &session, const CellOfCalls &wrong,
            llvm::StringRef name, const Prober &prober,
            Explanation &explanation) {
  auto within = [&](const Kernel &kernel, const Trial &trial, OutputCell cell,
                    const Prober &make) {
    if (prober)
      findDivergence(kernel, trial, cell, name, make, explanation);
    else
      findOrigins(kernel, trial, cell, explanation);
  };
  if (wrong.calls.size() == 1 && wrong.globals.empty())
    return within(session.kernel, wrong.calls.front(), wrong.cell, prober);
  JoinedCalls joined(session.kernel, wrong.calls, wrong.globals);
  within(joined.kernel, joined.arguments,
         {joined.outputOf(wrong.calls.size() - 1, wrong.cell.output),
          wrong.cell.cell},
         [&](llvm::ArrayRef<Probe> probes,
             const Trace &trace) -> llvm::Expected<std::unique_ptr<Engine>> {
           auto engine = prober(probes, trace);
           if (!engine)
             return engine;
           return std::make_unique<JoinedEngine>(std::move(*engine),
                                                 wrong.calls);
         });
  // The outermost call is not in the user's file.
  for (Step &step : explanation.steps)
    if (!step.context.empty() && step.context.back().starts_with("@"))
      step.context.pop_back();
}

} // namespace

bool findFirstOp(const Session &session, const Rival &rival,
                 const CellOfCalls &wrong, const Difference &difference,
                 Finding &finding) {
  if (wrong.calls.size() == 1 && wrong.globals.empty() &&
      blameTosaOp(session, rival, difference, wrong.calls.front(), finding))
    return true;
  if (!session.explains || session.kernel.foreign ||
      difference.kind != Difference::Kind::Value)
    return false;
  if (Prober prober = proberOf(session, rival))
    follow(session, wrong, rival.name, prober, explanationOf(finding));
  return false;
}

void followModel(const Session &session, const Kernel &model,
                 llvm::StringRef name, const CellOfCalls &wrong,
                 Explanation &explanation) {
  follow(session, wrong, name, modelled(session, model), explanation);
}

void followOrigins(const Session &session, const CellOfCalls &wrong,
                   Explanation &explanation) {
  follow(session, wrong, "", nullptr, explanation);
}

void pointAtDivergence(Finding &finding) {
  if (!finding.explanation || !finding.explanation->diverges)
    return;
  const Step &first = finding.explanation->steps.front();
  finding.location = first.location;
  finding.message += "; the first op whose result differs is " + first.op;
}

} // namespace bittrue
