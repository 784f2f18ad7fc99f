#include "check/proof/Attempt.h"

#include "check/inputs/Domain.h"
#include "data/Json.h"
#include "prove/cpp/Import.h"
#include "sim/csim/Faults.h"
#include "sim/transform/LoweredTop.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {
namespace {

/// A kernel with open sizes is proved for so many of the shapes that were
/// tried.
constexpr size_t mostProvedShapes = 4;

bool isPrecondition(const Finding &finding) {
  return finding.rule == "assertion" ||
         (finding.rule == "csim-crash" &&
          llvm::StringRef(finding.message).contains("Assertion `"));
}

bool showsUndefined(const Session::SetAside &group) {
  return group.status == Outcome::Status::Undefined &&
         !isPrecondition(group.finding);
}

bool isErrorKind(const Difference &difference) {
  return difference.kind != Difference::Kind::Excused;
}

prove::Replay replayOnEngines(const Session &session,
                              llvm::ArrayRef<Trial> calls) {
  bool isOne = calls.size() == 1;
  std::vector<Outcome> expected =
      isOne ? session.reference.run(calls) : session.reference.runCalls(calls);
  for (const Outcome &outcome : expected)
    if (!outcome.finished())
      return (outcome.status == Outcome::Status::Undefined ||
              outcome.status == Outcome::Status::Failed) &&
                     outcome.finding && !isPrecondition(*outcome.finding)
                 ? prove::Replay::IsUndefined
                 : prove::Replay::Agrees;
  for (const Rival &rival : session.rivals) {
    auto seen =
        llvm::expectedToOptional(isOne ? rival.engine->run(calls)
                                       : rival.engine->runCalls(calls, false));
    for (size_t at = 0; seen && at < calls.size(); ++at)
      if (llvm::any_of(session.comparer.compare(calls[at], expected[at],
                                                (*seen)[at], rival.leeway),
                       isErrorKind))
        return prove::Replay::Differs;
  }
  if (session.kernel.foreign &&
      !llvm::all_of(expected.back().outputs,
                    std::mem_fn(&Tensor::isFullyWritten)))
    return prove::Replay::IsUndefined;
  // Only a sequence shows the public globals.
  return session.reference.publicGlobals().empty() ? prove::Replay::Agrees
                                                   : prove::Replay::Differs;
}

llvm::Expected<prove::Side> sideOfCpp(const Session &session,
                                      CsimEngine &engine, const Trial &trial,
                                      bool isKernel) {
  llvm::Expected<const csim::Declared *> declared = engine.declarations();
  if (!declared)
    return declared.takeError();
  Interface interface = interfaceOf(session.kernel);
  interface.isUsers = true;
  interface.isKernel = isKernel;
  interface.declared = **declared;
  interface.location = locationOf(interface.declared.site, interface.declared)
                           .value_or(session.kernel.location);
  return prove::importCpp(interface, engine.bitcodes(), trial,
                          session.reference.run(trial).front());
}

llvm::Expected<prove::Side> sideOfTransformed(const Kernel &original,
                                              const Rival &rival) {
  llvm::Expected<Kernel> kernel = findAgain(original, rival.module);
  if (!kernel)
    return kernel.takeError();
  llvm::Expected<PortMap> map = mapPorts(original, *kernel);
  if (!map)
    return map.takeError();
  return prove::Side{rival.transformed, std::move(*kernel), std::move(*map)};
}

/// The reference, and every program that is held against it.
std::vector<prove::Side> sidesOf(const Session &session, const Trial &trial,
                                 llvm::ArrayRef<Suspicion> suspicions,
                                 Proof &proof) {
  const Kernel &kernel = session.kernel;
  std::vector<prove::Side> sides;
  auto add = [&](llvm::Expected<prove::Side> side, const std::string &name) {
    if (side)
      sides.emplace_back(std::move(*side)).name = name;
    else
      llvm::handleAllErrors(side.takeError(), [&](const LocatedError &error) {
        proof.obstacles.push_back(
            {"cannot follow " + name + ": " + error.text,
             error.location.line ? error.location : kernel.location});
      });
  };
  add(kernel.foreign ? sideOfCpp(session, *cppOf(kernel).compiled, trial, true)
                     : prove::Side{"", kernel},
      "the kernel");
  std::vector<mlir::Operation *> suspects;
  for (const Suspicion &suspicion : suspicions)
    if (suspicion.op)
      suspects.push_back(suspicion.op);
  proof.claims = {"the kernel is defined"};
  for (const Rival &rival : session.rivals) {
    std::string name = rival.usersCpp
                           ? (kernel.foreign ? "the other C++" : "the C++")
                       : rival.module ? rival.transformed
                                      : "its reading by types";
    if (rival.usersCpp)
      add(sideOfCpp(session, static_cast<CsimEngine &>(*rival.engine), trial,
                    false),
          name);
    else if (rival.module)
      add(sideOfTransformed(kernel, rival), name);
    else if (rival.version)
      add(prove::Side{"", rival.readsByTypes ? readByTypes(*rival.version, {})
                                             : *rival.version},
          name = "the version for " + rival.name);
    else if (!rival.readsByTypes)
      continue;
    else if (!suspects.empty())
      add(prove::Side{"", readByTypes(kernel, suspects)}, name);
    proof.claims.push_back(name + " gives the same");
  }
  return sides;
}

/// One for each of some shapes, from the smallest to the largest.
std::vector<Trial> trialsOfShapes(llvm::ArrayRef<Trial> defined) {
  std::map<std::pair<size_t, std::vector<Shape>>, const Trial *> bySize;
  for (const Trial &trial : defined)
    bySize.try_emplace(
        {llvm::sum_of(llvm::map_range(trial, std::mem_fn(&Tensor::size)),
                      size_t{0}),
         shapesOf(trial)},
        &trial);
  auto all = llvm::to_vector(llvm::make_second_range(bySize));
  std::vector<Trial> chosen;
  size_t count = std::min(all.size(), mostProvedShapes);
  // The largest few are often far larger than the rest.
  size_t span = std::max(count, all.size() / 2);
  for (size_t at = 1; at <= count; ++at)
    chosen.push_back(*all[at * span / count - 1]);
  return chosen;
}

std::string describeShapes(const Signature &signature,
                           llvm::ArrayRef<Trial> trials) {
  std::vector<std::string> all;
  for (const Trial &trial : trials) {
    std::vector<std::string> own;
    for (auto [port, tensor] : llvm::zip(signature.arguments, trial))
      if (llvm::is_contained(port.shape, dynamicSize))
        own.push_back(port.name + " of " + shapeName(tensor.shape()));
    if (!own.empty())
      all.push_back(llvm::join(own, " and "));
  }
  return all.empty() ? "" : "only with " + llvm::join(all, ", or ");
}

void stateAssumptions(const Session &session, const CheckOptions &options,
                      const CheckInputs &inputs, llvm::ArrayRef<Trial> trials,
                      const prove::Conclusion &all, Proof &proof) {
  std::vector<std::string> &said = proof.assumptions;
  if (!inputs.ranges.empty())
    said.push_back("within --range " + llvm::join(inputs.ranges, " "));
  for (auto [port, value] :
       llvm::zip(session.kernel.declared.arguments, inputs.pinned))
    if (value)
      said.push_back("with " + port.name + " as given");
  for (const Port &port : session.kernel.declared.arguments)
    if (port.feed && port.feed->marksEnd)
      said.push_back("with " + port.name + " set in the last item");
  said.push_back(describeShapes(session.kernel.declared, trials));
  if (all.assumesAssertions)
    said.emplace_back("where the kernel's assertions hold");
  if (all.hasState)
    said.push_back(all.calls ? "for the first " + counted(*all.calls, "call")
                             : "for any number of calls");
  if (options.tolerance && options.tolerance->absolute > 0)
    said.emplace_back("to within --atol");
  llvm::erase(said, "");
}

} // namespace

llvm::Expected<std::vector<prove::Argument>>
argumentsOf(const Kernel &kernel, const CheckInputs &inputs,
            const Trial &trial) {
  auto domains = findDomains(kernel.declared, inputs.ranges);
  if (!domains)
    return domains.takeError();
  std::vector<prove::Argument> arguments;
  for (auto [at, domain, tensor] : llvm::enumerate(*domains, trial)) {
    bool isPinned = at < inputs.pinned.size() && inputs.pinned[at];
    const Port &port = kernel.declared.arguments[at];
    arguments.push_back({isPinned ? *inputs.pinned[at] : tensor, isPinned,
                         domain.low, domain.high,
                         port.feed && port.feed->marksEnd});
    arguments.back().sample.reinterpret(port.type);
  }
  return arguments;
}

ProofAttempt attemptProof(const Session &session, const CheckOptions &options,
                          const CheckInputs &inputs,
                          llvm::ArrayRef<Trial> defined,
                          llvm::ArrayRef<Suspicion> suspicions) {
  ProofAttempt attempt{{.isDemanded = options.demandsProof}};
  Proof &proof = attempt.proof;
  auto giveUp = [&](const char *why) {
    proof.obstacles.push_back({why, session.kernel.location});
    return attempt;
  };
  bool isUndefined = llvm::any_of(session.setAside, showsUndefined);
  if (options.sqnr)
    return giveUp(
        "--sqnr is a figure over many inputs, and no claim about each");
  if (defined.empty())
    return giveUp("no input that was tried runs to its end");
  if ((isUndefined && options.demandsProof) ||
      llvm::any_of(session.rivals, [](const Rival &rival) {
        return rival.hasFailed ||
               llvm::any_of(rival.disagreements, [](const auto &each) {
                 return isErrorKind(each.difference);
               });
      }))
    return giveUp("the inputs that were tried already show a difference");

  std::vector<Trial> trials = trialsOfShapes(defined);
  double steps = options.effort *
                 double(options.demandsProof ? stepsOfProve : stepsOfCheck);
  prove::Problem problem{
      .outputs = session.kernel.declared.outputs(),
      .tolerance = options.tolerance ? options.tolerance->absolute : 0,
      .exact = session.kernel.foreign ? cppOf(session.kernel).flags
                                      : std::set<std::string>(),
      .calls = options.calls,
      .mustBeDefined = options.demandsProof,
      .isSomewhereUndefined = isUndefined,
      .steps = static_cast<uint64_t>(std::min(steps, 1e18)) / trials.size(),
      .threads = std::max(options.engineOptions.interp.threads, 1U),
      .replay = [&](llvm::ArrayRef<Trial> calls) {
        return replayOnEngines(session, calls);
      }};
  if (session.reference.estimatedSteps() > problem.steps && trials.size() == 1)
    return giveUp("the kernel takes more steps than a proof may; see --effort");

  prove::Conclusion all;
  for (const Trial &trial : trials) {
    problem.sides = sidesOf(session, trial, suspicions, proof);
    problem.arguments =
        llvm::cantFail(argumentsOf(session.kernel, inputs, trial));
    if (!proof.obstacles.empty())
      return attempt;
    prove::Conclusion own = prove::prove(problem);
    llvm::append_range(attempt.single, own.worthTrying);
    if (own.counterexample.size() == 1)
      attempt.single.push_back(own.counterexample.front());
    attempt.inOrder = own.counterexample;
    proof.obstacles = own.obstacles;
    if (!own.counterexample.empty())
      return giveUp(
          "the input that the prover found shows no error on the engines");
    if (!own.isProved())
      return attempt;
    all.hasState |= own.hasState;
    all.assumesAssertions |= own.assumesAssertions;
    if (own.calls)
      all.calls = std::min(*own.calls, all.calls.value_or(UINT64_MAX));
  }
  proof.verdict = Proof::Verdict::Proved;
  stateAssumptions(session, options, inputs, trials, all, proof);
  return attempt;
}

void ProofAttempt::report(const Session &session, Report &report) {
  bool hasError = false, hasExample = false;
  for (Finding &finding : report.findings) {
    bool isUndefined =
        (finding.kind == Finding::Kind::Undefined ||
         finding.rule == "csim-crash") &&
        finding.example && !isPrecondition(finding) &&
        (llvm::any_of(session.setAside,
                      [&](const Session::SetAside &group) {
                        return showsUndefined(group) &&
                               group.finding.rule == finding.rule;
                      }) ||
         !finding.example->earlier.empty() ||
         (session.kernel.foreign && finding.rule == "unwritten-read"));
    if (proof.isDemanded && isUndefined)
      finding.severity = Finding::Severity::Error;
    hasError |= finding.isError();
    hasExample |= finding.isError() && finding.example;
  }
  if (hasExample) {
    proof = {Proof::Verdict::Refuted, proof.isDemanded};
  } else if (hasError || !report.skipped.empty()) {
    proof = {Proof::Verdict::Unknown, proof.isDemanded};
    proof.obstacles = {
        {hasError ? "the errors above come first" : "a side could not run",
         session.kernel.location}};
  } else if (proof.verdict != Proof::Verdict::Proved) {
    proof.claims.clear();
  }
  report.proof = std::move(proof);
}

} // namespace bittrue
