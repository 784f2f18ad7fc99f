// The two values go back side by side for as long as the same arithmetic makes
// them. Where it does not, the first values that each side has alone are held
// against each other.
#include "check/explain/Departure.h"

#include "check/explain/Likeness.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace bittrue {
namespace {

using ValueKind = Lineage::Value::Kind;
using ValueIdList = llvm::SmallVector<Lineage::Id, 3>;

/// From `id` back to its maker.
ValueIdList chainOf(const Lineage &lineage, Lineage::Id id) {
  ValueIdList chain{id};
  while (lineage[chain.back()].isMove())
    chain.push_back(lineage[chain.back()].sources[0]);
  return chain;
}

/// The values that lead to one, back to those that the other side has too.
struct Unmatched {
  using Id = Lineage::Id;

  Unmatched(const Likenesses &side, Id last, const Likenesses &other) {
    users[last] = {};
    for (size_t next = 0; next < users.size(); ++next) {
      Id id = (users.begin() + next)->first;
      bool isFirst = true;
      for (Id source : side.lineage[id].sources) {
        Id maker = makerOf(side.lineage, source);
        if (!side.lineage[maker].hasInput)
          continue;
        used.insert(side.keyOf(maker));
        if (side.lineage[maker].kind != ValueKind::Computed ||
            other.has(side.keyOf(maker)))
          continue;
        users.insert({maker, {id, source}});
        isFirst = false;
      }
      if (isFirst)
        firsts.push_back(id);
    }
    llvm::sort(firsts);
  }

  struct Use {
    Id user, operand;
  };
  /// For each, the way to the last.
  llvm::MapVector<Id, Use> users;
  /// Those whose operands are all matched.
  std::vector<Id> firsts;
  /// The keys of all their operands.
  llvm::DenseSet<uint64_t> used;
};

class DepartureFinder {
public:
  using Id = Lineage::Id;
  using Pair = Departure::Pair;

  DepartureFinder(const Lineage &original, const Lineage &transformed)
      : ours(original), theirs(transformed) {}

  Departure find() {
    std::optional<Pair> next = {{ours.lineage.target, theirs.lineage.target}};
    while (next)
      next = follow(*next);
    std::ranges::reverse(found.path);
    return std::move(found);
  }

private:
  bool agree(Pair pair) const {
    return ours.isSameNumber(pair.ours, theirs, pair.theirs);
  }
  Pair makersOf(Pair pair) const {
    return {makerOf(ours.lineage, pair.ours),
            makerOf(theirs.lineage, pair.theirs)};
  }
  bool isAlike(Pair pair) const {
    return ours[pair.ours].shape == theirs[pair.theirs].shape;
  }
  bool hasSameInputs(Pair pair) const {
    return ours[pair.ours].inputs == theirs[pair.theirs].inputs;
  }
  bool isSameArithmetic(Pair pair) const {
    auto [first, second] = makersOf(pair);
    return ours.lineage[first].kind == ValueKind::Computed &&
           theirs.lineage[second].kind == ValueKind::Computed &&
           ours.lineage[first].what == theirs.lineage[second].what;
  }

  /// Adds the steps from a pair that differs back to its makers, and gives an
  /// earlier pair that is why it does.
  std::optional<Pair> follow(Pair pair) {
    ValueIdList own = chainOf(ours.lineage, pair.ours),
                other = chainOf(theirs.lineage, pair.theirs);
    Pair makers{own.back(), other.back()};
    size_t before = found.path.size();
    auto addUpTo = [&](size_t last) {
      found.path.resize(before);
      for (Id id : llvm::ArrayRef(other).take_front(last + 1))
        found.path.push_back({makers.ours, id});
    };
    size_t indexed = firstIndexed(theirs.lineage, other);
    if (Pair addresses{
            ours.lineage[own[firstIndexed(ours.lineage, own)]].sources[1],
            theirs.lineage[other[indexed]].sources[1]};
        indexed + 1 < other.size() &&
        firstIndexed(ours.lineage, own) + 1 < own.size() && !agree(addresses)) {
      addUpTo(indexed);
      return addresses;
    }

    addUpTo(other.size() - 1);
    Id twin = ours.twinOf(theirs, makers.theirs);
    bool isMisplaced =
        theirs.lineage[makers.theirs].kind != ValueKind::Computed ||
        (twin && (!hasSameInputs(makers) || isAlike({twin, makers.theirs})));
    if (!isMisplaced && isSameArithmetic(makers)) {
      llvm::SmallVector<Pair, 3> operands = operandsOf(makers);
      if (llvm::all_of(operands, [&](Pair each) { return agree(each); }))
        return std::nullopt;
      if (std::optional<Pair> earlier = guiltyAmong(operands))
        return earlier;
    }
    // Each of these looks at the whole run, and may go forward in it.
    bool maySearch = ++searches <= 16;
    if (std::optional<Pair> test =
            maySearch ? differingTest(own, other) : std::nullopt) {
      addUpTo(0);
      return test;
    }
    if (!isMisplaced)
      return compareUnmatched(makers, maySearch);

    // A wrong constant is at fault where it starts, anything else where it is
    // fetched.
    bool areGiven = ours.lineage[makers.ours].kind == ValueKind::Given &&
                    theirs.lineage[makers.theirs].kind == ValueKind::Given;
    Pair user = before ? found.path[before - 1] : Pair{};
    std::optional<size_t> fetch =
        fetchIn(theirs.lineage, other, user.theirs, areGiven);
    found.twin = twin;
    if (!fetch && before) {
      found.path.resize(before);
      found.twin = 0;
      return std::nullopt;
    }
    addUpTo(fetch.value_or(other.size() - 1));
    if (ours.lineage[makers.ours].kind != ValueKind::Computed)
      found.path.back().ours =
          own[fetchIn(ours.lineage, own, user.ours, areGiven)
                  .value_or(own.size() - 1)];
    return std::nullopt;
  }

  /// The first move whose address depends on an input; else the maker.
  static size_t firstIndexed(const Lineage &lineage, llvm::ArrayRef<Id> chain) {
    return llvm::find_if(chain.drop_back(),
                         [&](Id id) { return lineage[id].sources[1]; }) -
           chain.begin();
  }

  /// The last load or else store, or the earliest of either, that is no part of
  /// the op that made `user`.
  static std::optional<size_t> fetchIn(const Lineage &lineage,
                                       llvm::ArrayRef<Id> chain, Id user,
                                       bool isEarliest) {
    std::optional<size_t> fetch;
    for (auto [index, id] : llvm::enumerate(chain.drop_back())) {
      const Lineage::Value &move = lineage[id];
      if (move.kind == ValueKind::Passed ||
          (user && move.op == lineage[user].op &&
           move.run == lineage[user].run))
        continue;
      if (move.kind == ValueKind::Loaded && !isEarliest)
        return index;
      if (!fetch || isEarliest)
        fetch = index;
    }
    return fetch;
  }

  /// Of the same arithmetic. Two may have been swapped.
  llvm::SmallVector<Pair, 3> operandsOf(Pair makers) const {
    llvm::SmallVector<Pair, 3> pairs;
    for (auto [own, other] : llvm::zip(ours.lineage[makers.ours].sources,
                                       theirs.lineage[makers.theirs].sources))
      if (own && other)
        pairs.push_back({own, other});
    auto fit = [&](Id own, Id other) {
      Pair pair{own, other};
      return 2 * agree(pair) + 3 * hasSameInputs(pair) + isAlike(pair);
    };
    if (pairs.size() == 2 && fit(pairs[0].ours, pairs[1].theirs) +
                                     fit(pairs[1].ours, pairs[0].theirs) >
                                 fit(pairs[0].ours, pairs[0].theirs) +
                                     fit(pairs[1].ours, pairs[1].theirs))
      std::swap(pairs[0].ours, pairs[1].ours);
    return pairs;
  }

  /// A pair that differs, though the one plainly stands for the other. The
  /// parts of a sum in another order do not.
  std::optional<Pair> guiltyAmong(llvm::ArrayRef<Pair> operands) const {
    size_t differing =
        llvm::count_if(operands, [&](Pair each) { return !agree(each); });
    size_t settled = llvm::count_if(operands, [&](Pair each) {
      return agree(each) && hasSameInputs(each);
    });
    for (Pair each : operands)
      if (!agree(each) &&
          (isAlike(each) || settled + 1 == operands.size() ||
           (hasSameInputs(each) && (differing == 1 || isSameArithmetic(each)))))
        return each;
    return std::nullopt;
  }

  /// A test of `other` on the inputs of a guard of the chain, if all such come
  /// out otherwise. The guard comes first.
  static std::optional<std::pair<Id, Id>> opposedTest(const Likenesses &side,
                                                      llvm::ArrayRef<Id> chain,
                                                      const Likenesses &other) {
    for (Id id : chain.take_front(8)) {
      Id guard = side.lineage[id].guard, opposed = 0;
      for (Id test : other.lineage.tests) {
        if (!guard || !other[test].hasSameRange(side[guard]))
          continue;
        opposed = side.isSameNumber(guard, other, test) ? 0 : test;
        if (!opposed)
          break;
      }
      if (opposed)
        return std::pair(guard, opposed);
    }
    return std::nullopt;
  }

  std::optional<Pair> differingTest(llvm::ArrayRef<Id> own,
                                    llvm::ArrayRef<Id> other) const {
    if (auto tests = opposedTest(theirs, other, ours))
      return Pair{tests->second, tests->first};
    if (auto tests = opposedTest(ours, own, theirs))
      return Pair{tests->first, tests->second};
    return std::nullopt;
  }

  /// The operands that depend on an input, by their keys.
  static std::map<uint64_t, Id> keyedOperands(const Likenesses &side, Id id) {
    std::map<uint64_t, Id> operands;
    for (Id source : side.lineage[id].sources)
      if (Id maker = makerOf(side.lineage, source);
          side.lineage[maker].hasInput)
        operands[side.keyOf(maker)] = source;
    return operands;
  }

  /// Two first values that differ though they have the same operands, or else
  /// share one while the transformed program uses what the original does not.
  std::optional<Pair> rivalsAmong(const Unmatched &own,
                                  const Unmatched &other) const {
    llvm::DenseMap<uint64_t, ValueIdList> byOperand;
    for (Id id : own.firsts)
      for (const auto &[key, source] : keyedOperands(ours, id))
        if (ValueIdList &users = byOperand[key]; users.size() < 8)
          users.push_back(id);
    std::optional<Pair> sharing;
    for (Id id : other.firsts) {
      auto keys =
          llvm::to_vector(llvm::make_first_range(keyedOperands(theirs, id)));
      bool isForeign = llvm::any_of(
          keys, [&](uint64_t key) { return !own.used.contains(key); });
      for (uint64_t key : keys)
        for (Id rival : byOperand.lookup(key)) {
          if (agree({rival, id}))
            continue;
          if (llvm::equal(keys,
                          llvm::make_first_range(keyedOperands(ours, rival))))
            return Pair{rival, id};
          if (isForeign && !sharing)
            sharing = {rival, id};
        }
    }
    return sharing;
  }

  std::optional<Pair> compareUnmatched(Pair makers, bool maySearch) {
    Unmatched own(ours, makers.ours, theirs),
        other(theirs, makers.theirs, ours);
    std::optional<Pair> first;
    if (own.users.size() == 1 && other.users.size() == 1)
      first = makers;
    else if (own.users.size() > 1 && other.users.size() > 1)
      first = rivalsAmong(own, other);
    if (!first) {
      for (Id id : llvm::make_first_range(other.users))
        found.suspects.push_back(id);
      found.ownInputs = {inputOnlyOf(ours, makers.ours, theirs, makers.theirs),
                         inputOnlyOf(theirs, makers.theirs, ours, makers.ours)};
      return std::nullopt;
    }

    std::vector<Pair> way;
    for (Id id = first->theirs; id != makers.theirs; id = other.users[id].user)
      for (Id each :
           llvm::reverse(chainOf(theirs.lineage, other.users[id].operand)))
        way.push_back({id == first->theirs ? first->ours : 0, each});
    llvm::append_range(found.path, llvm::reverse(way));

    std::map<uint64_t, Id> mine = keyedOperands(ours, first->ours),
                           yours = keyedOperands(theirs, first->theirs);
    std::erase_if(mine, [&](auto &each) { return yours.erase(each.first); });
    if (!maySearch || mine.size() != 1 || yours.size() != 1)
      return std::nullopt;
    Pair operands{mine.begin()->second, yours.begin()->second};
    return agree(operands) ? std::nullopt : std::optional(operands);
  }

  static std::map<uint64_t, Id> inputsOf(const Lineage &lineage, Id last) {
    std::map<uint64_t, Id> inputs;
    std::vector<bool> leads(last + 1);
    leads[last] = true;
    for (Id id = last; id; --id) {
      if (!leads[id])
        continue;
      for (Id source : lineage[id].sources)
        leads[source] = true;
      if (lineage[id].kind == ValueKind::Argument)
        inputs[lineage[id].what] = id;
    }
    return inputs;
  }

  /// One that is not 0 if it can, since the others seldom matter.
  static Id inputOnlyOf(const Likenesses &side, Id id, const Likenesses &other,
                        Id others) {
    std::map<uint64_t, Id> shared = inputsOf(other.lineage, others);
    Id only = 0;
    for (auto [what, input] : inputsOf(side.lineage, id))
      if (!shared.contains(what) && !side.lineage[only].lowBits &&
          (!only || side.lineage[input].lowBits))
        only = input;
    return only;
  }

  Likenesses ours, theirs;
  /// Its path starts at the target until the end.
  Departure found;
  unsigned searches = 0;
};

} // namespace

Lineage::Id makerOf(const Lineage &lineage, Lineage::Id id) {
  while (lineage[id].isMove())
    id = lineage[id].sources[0];
  return id;
}

Departure findDeparture(const Lineage &ours, const Lineage &theirs) {
  return DepartureFinder(ours, theirs).find();
}

} // namespace bittrue
