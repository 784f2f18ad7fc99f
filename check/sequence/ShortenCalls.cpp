#include "check/sequence/ShortenCalls.h"

namespace bittrue {

Trial plainest(const Session &session, const Trial &call) {
  if (!session.shrinker)
    return call;
  return session.shrinker->shrink(
      call,
      [](llvm::ArrayRef<Trial> inputs) {
        return inputs.empty() ? std::nullopt : std::optional<size_t>(0);
      },
      256);
}

Sequence shortenSequence(const Session &session, Sequence calls,
                         SequenceTest test) {
  // In calls. One that differs costs far more to judge than to run.
  uint64_t budget =
      std::min<uint64_t>((uint64_t{1} << 28) / session.stepsPerTrial, 1 << 16);
  auto accept = [&](Sequence candidate) {
    if (candidate.empty() || candidate.size() > budget || candidate == calls)
      return false;
    budget -= candidate.size();
    std::optional<size_t> length = test(candidate);
    if (!length)
      return false;
    candidate.resize(*length);
    calls = std::move(candidate);
    return true;
  };
  // Tries to change runs of calls, from long ones down to single calls.
  auto eachRun = [&](auto change) {
    for (size_t size = calls.size(); size > 0 && budget; size /= 2)
      for (size_t start = 0; start < calls.size() && calls.size() <= budget;) {
        size_t before = calls.size();
        Sequence candidate = calls;
        change(candidate, start, std::min(start + size, before));
        if (!accept(std::move(candidate)) || calls.size() == before)
          start += size;
      }
  };
  uint64_t forValues = budget / 2;
  budget -= forValues;
  eachRun([](Sequence &all, size_t start, size_t end) {
    all.erase(all.begin() + start, all.begin() + end);
  });
  budget += forValues;
  if (!session.shrinker)
    return calls;
  Trial plain = plainest(session, calls.back());
  eachRun([&](Sequence &all, size_t start, size_t end) {
    std::fill(all.begin() + start, all.begin() + end, plain);
  });

  size_t shrunk = 0;
  for (size_t call = 0; call < calls.size() && shrunk < 4; ++call) {
    if (calls[call] == plain)
      continue;
    ++shrunk;
    session.shrinker->shrink(
        calls[call],
        [&](llvm::ArrayRef<Trial> inputs) -> std::optional<size_t> {
          for (auto [index, input] : llvm::enumerate(inputs)) {
            if (call >= calls.size())
              break;
            Sequence candidate = calls;
            candidate[call] = input;
            if (accept(std::move(candidate)))
              return index;
          }
          return std::nullopt;
        },
        256);
  }
  return calls;
}

} // namespace bittrue
