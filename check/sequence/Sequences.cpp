#include "check/sequence/Sequences.h"

#include "check/compare/Noise.h"
#include "check/sequence/Describe.h"
#include "check/sequence/ShortenCalls.h"
#include "ir/analysis/State.h"

#include "llvm/Support/FormatVariadic.h"

namespace bittrue {
namespace {

/// What the calls of one sequence may take, in steps and in bytes.
constexpr uint64_t sequenceSteps = 1 << 28, sequenceBytes = 64 << 20;
/// A counter of one byte comes round several times in the least of them.
constexpr uint64_t leastCalls = 1024, mostCalls = 1 << 16;
/// Short sequences see more of the states that only the first calls have.
constexpr uint64_t shortCalls = 8, shortSequences = 32;

size_t finishedOf(llvm::ArrayRef<Outcome> outcomes) {
  return llvm::find_if_not(outcomes, std::mem_fn(&Outcome::finished)) -
         outcomes.begin();
}

/// Leaves out each call that is undefined, for which all before it run again.
/// Once `repeated` shows that this has cost too much, the sequence ends there.
std::vector<Outcome> keepDefined(
    const Session &session, Sequence &calls, uint64_t &repeated,
    llvm::function_ref<void(llvm::ArrayRef<Trial>, const Outcome &)> setAside) {
  std::vector<Outcome> expected = session.reference.runCalls(calls);
  size_t finished = finishedOf(expected);
  for (size_t stuck = 0; finished < calls.size();) {
    setAside(llvm::ArrayRef(calls).take_front(finished + 1),
             expected[finished]);
    repeated += finished + calls.size() / 16;
    if (expected[finished].status == Outcome::Status::Undefined &&
        ++stuck < 64 &&
        repeated <
            std::min(sequenceSteps / session.stepsPerTrial, 4 * mostCalls))
      calls.erase(calls.begin() + finished);
    else
      calls.resize(finished);
    expected = session.reference.runCalls(calls);
    size_t before = std::exchange(finished, finishedOf(expected));
    if (finished != before)
      stuck = 0;
  }
  return expected;
}

/// How many calls of one sequence fit in memory, and how many are worth it.
struct Room {
  Room(const Session &session, const CallPool &pool) {
    uint64_t bytes = trialBytes(session.kernel.declared) + sizeof(Outcome) +
                     pool.meanBytes();
    for (const auto &[name, tensor] : session.reference.publicGlobals())
      bytes += 2 * tensor.bytes().size();
    fitting = std::max<uint64_t>(sequenceBytes / bytes, 3);
    affordable = std::clamp<uint64_t>(sequenceSteps / session.stepsPerTrial, 3,
                                      std::min(fitting, mostCalls));
  }

  /// Of the longest sequence, which the user may have set as `calls`.
  llvm::Expected<uint64_t> length(const Session &session,
                                  std::optional<uint64_t> calls) const {
    if (calls > 8 * fitting)
      return refuse({}, llvm::formatv("--calls can be at most {0} for this "
                                      "kernel, since a sequence is held whole",
                                      8 * fitting));
    return calls.value_or(std::min(
        std::max(2 * stateOf(session) + shortCalls, leastCalls), affordable));
  }

  uint64_t fitting, affordable;
};

class SequenceRunner {
public:
  SequenceRunner(const Session &session, const CallPool &pool,
                 TrialCounts &counts, Report &report)
      : session(session), pool(pool), judge(session), counts(counts),
        report(report) {}

  llvm::Error run(Sequence calls) {
    std::vector<Outcome> expected =
        keepDefined(session, calls, callsRepeated,
                    [&](llvm::ArrayRef<Trial> soFar, const Outcome &stopped) {
                      setAside(soFar, stopped);
                    });
    counts.compared += calls.size();
    noteWarnings(session, {calls}, expected, report);
    for (const Rival &rival : session.rivals)
      if (!isInError(rival) && !erring.contains(&rival))
        if (llvm::Error error = compare(rival, calls, expected))
          return error;
    return llvm::Error::success();
  }

  void finish(bool hasLaterCalls) {
    for (const Rival &rival : session.rivals) {
      if (auto finding = findings.find(&rival); finding != findings.end())
        addUnlessKnown(report, std::move(finding->second));
      if (hasLaterCalls && (isInError(rival) || erring.contains(&rival)))
        cutShort(session, rival, report);
    }
  }

private:
  using Parting = SequenceJudge::Parting;

  void setAside(llvm::ArrayRef<Trial> calls, const Outcome &stopped) {
    bool isUndefined = stopped.status == Outcome::Status::Undefined;
    count(stopped, counts);
    Finding finding = *stopped.finding;
    finding.severity = Finding::Severity::Warning;
    if (calls.size() == 1 || isKnown(report, finding))
      return;
    auto stops = [&](const Sequence &other) -> std::optional<size_t> {
      std::vector<Outcome> outcomes = session.reference.runCalls(other);
      size_t call = finishedOf(outcomes);
      if (call == other.size() || call == 0 ||
          outcomes[call].finding->rule != finding.rule ||
          outcomes[call].finding->location != finding.location)
        return std::nullopt;
      return call + 1;
    };
    Sequence least =
        isUndefined ? shortenSequence(session, calls, stops) : calls.vec();
    if (isUndefined) {
      finding =
          session.reference.runCalls(least).back().finding.value_or(finding);
      if (!isInevitable(least.size()))
        finding.severity = Finding::Severity::Warning;
    }
    addCalls(session, {least}, finding);
    report.findings.push_back(std::move(finding));
  }

  /// Whether that many calls fail whichever input they repeat, so that no
  /// precondition on the inputs can be meant.
  bool isInevitable(size_t length) const {
    if (pool.hasUndefined())
      return false;
    llvm::ArrayRef<Trial> all = pool.defined();
    std::vector<Trial> inputs = {plainest(session, all.front())};
    for (size_t at = 0; at < all.size(); at += all.size() / 16 | 1)
      inputs.push_back(all[at]);
    return llvm::none_of(inputs, [&](const Trial &call) {
      return session.reference.runCalls(Sequence(length, call))
          .back()
          .finished();
    });
  }

  llvm::Error compare(const Rival &rival, Sequence calls,
                      const std::vector<Outcome> &expected) {
    auto outcomes = rival.engine->runCalls(calls, /*goesOn=*/false);
    if (!outcomes) {
      erring.insert(&rival);
      return recordFailure(outcomes.takeError(), rival.name, report);
    }
    if (rival.usersCpp)
      noteWarnings(session, {calls}, *outcomes, report);
    if (session.noise)
      session.noise->add({calls, expected}, rival, *outcomes);
    std::optional<Parting> parting =
        judge.judge(calls, expected, std::move(*outcomes), rival).first;
    if (!parting)
      return llvm::Error::success();
    Difference::Kind kind = parting->difference.kind;
    bool isExcused = kind == Difference::Kind::Excused;
    if (isExcused && findings.contains(&rival))
      return llvm::Error::success();
    if (!isExcused)
      erring.insert(&rival);
    calls.resize(parting->call + 1);
    // Code that died or hung is not run again.
    if (!isExcused && parting->outcome.status != Outcome::Status::Failed)
      calls = shortenSequence(
          session, std::move(calls),
          [&](const Sequence &other) -> std::optional<size_t> {
            std::optional<Parting> again =
                judge.judge(other, *rival.engine, rival);
            // Undefined behaviour says more than the wrong number that it gave.
            if (again && again->outcome.status == Outcome::Status::Undefined)
              kind = Difference::Kind::Failure;
            if (!again || again->difference.kind != kind)
              return std::nullopt;
            parting = std::move(again);
            return parting->call + 1;
          });
    findings.insert_or_assign(
        &rival, describeParting(session, judge, rival, {calls}, *parting));
    return llvm::Error::success();
  }

  const Session &session;
  const CallPool &pool;
  SequenceJudge judge;
  TrialCounts &counts;
  Report &report;
  uint64_t callsRepeated = 0;
  std::set<const Rival *> erring;
  /// For each rival its first error, or else its first warning.
  std::map<const Rival *, Finding> findings;
};

} // namespace

uint64_t stateOf(const Session &session) {
  uint64_t state = stateCells(session.kernel) + session.streamState;
  for (const Rival &rival : session.rivals)
    state = std::max({state, rival.stateCells, rival.engine->hiddenState()});
  return state;
}

llvm::Error runSequences(const Session &session, CallPool &pool,
                         std::optional<uint64_t> calls, TrialCounts &counts,
                         Report &report, const Sequence &first) {
  uint64_t cells = stateCells(session.kernel), state = stateOf(session);
  counts.exhaustive &= state == 0;
  if (pool.defined().empty() || (!state && !calls && first.size() < 2))
    return llvm::Error::success();

  Room room(session, pool);
  uint64_t length = 0, affordable = room.affordable;
  if (llvm::Error error = room.length(session, calls).moveInto(length))
    return error;
  if (!calls && length <= cells && !session.rivals.empty() &&
      !session.kernel.foreign)
    report.warnings.push_back(
        {llvm::formatv(
             "the globals have {0} cells, and {1} calls were made; if "
             "they are a delay line, ask for more with --calls",
             cells, length),
         session.kernel.location});

  using Plan = std::pair<uint64_t, CallPool::Style>;
  std::vector<Plan> plans(std::min(shortSequences, affordable / 4 / shortCalls),
                          {std::min(length, shortCalls), {}});
  plans.push_back({length, {.isModerate = true}});
  uint64_t share = std::min({length, leastCalls, affordable / 6});
  for (bool isModerate : {false, true, false, true})
    plans.push_back({share, {.holds = true, .isModerate = isModerate}});
  uint64_t part = std::min(length, leastCalls);
  for (uint64_t from = 0;
       from < std::min<uint64_t>(pool.defined().size(), affordable);
       from += part - part / 16)
    plans.push_back({part, {.from = from}});
  if (pool.hasUndefined())
    plans.push_back({share, {.takesUndefined = true}});
  SequenceRunner runner(session, pool, counts, report);
  if (!first.empty())
    if (llvm::Error error = runner.run(first))
      return error;
  for (const auto &[count, style] : plans)
    if (llvm::Error error = runner.run(pool.draw(count, style)))
      return error;
  runner.finish(/*hasLaterCalls=*/state && length > 1);
  return llvm::Error::success();
}

llvm::Expected<Sequence> drawOneSequence(const Session &session, CallPool &pool,
                                         std::optional<uint64_t> calls) {
  if (pool.defined().empty())
    return Sequence();
  llvm::Expected<uint64_t> length = Room(session, pool).length(session, calls);
  if (!length)
    return length.takeError();
  Sequence all = pool.draw(*length, {.isModerate = true});
  if (!calls) {
    uint64_t share = std::min(*length, leastCalls);
    llvm::append_range(all,
                       pool.draw(share, {.holds = true, .isModerate = true}));
    llvm::append_range(
        all, pool.draw(std::min<uint64_t>(pool.defined().size(), *length),
                       {.from = 0}));
  }
  uint64_t repeated = 0;
  keepDefined(session, all, repeated,
              [](llvm::ArrayRef<Trial>, const Outcome &) {});
  return all;
}

} // namespace bittrue
