// How the paths of a run part on data, wait for one another, and meet.
#include "prove/run/Cells.h"
#include "prove/run/Run.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace bittrue::prove {

/// So many paths at once are a loop that data ends. The solver is then asked
/// whether it can go on, and again at each twice as many.
constexpr size_t pathsAtFirstQuery = 18, mostPaths = 1 << 13;
/// A register that must be known is tried with up to so many values.
constexpr int mostCases = 256;

const Order &Run::order() {
  Routine &routine = *top->routine;
  if (!routine.order)
    routine.order.emplace(routine.function, program);
  return *routine.order;
}

void Run::wait(Paths::Node *node, uint32_t pc, uint32_t rank) {
  top->waiting.emplace(rank, Call::Path{node, pc});
}

void Run::arrive() {
  uint32_t rank = order().rank(std::exchange(top->from, nowhere), top->pc);
  if (rank == Order::atOnce || rank < top->waiting.begin()->first)
    return;
  wait(paths.current, top->pc, rank);
  resume();
}

void Run::resume() {
  auto &waiting = top->waiting;
  uint32_t rank = waiting.begin()->first;
  auto end = rank == Order::atOnce ? std::next(waiting.begin())
                                   : waiting.upper_bound(rank);
  auto met = llvm::to_vector(
      llvm::make_second_range(llvm::make_range(waiting.begin(), end)));
  waiting.erase(waiting.begin(), end);
  // Those that parted last meet first, and so need the plainest conditions.
  llvm::sort(met, [](const Call::Path &a, const Call::Path &b) {
    return a.node->born > b.node->born;
  });
  top->pc = met.front().pc;
  top->from = nowhere;
  paths.enter(met.front().node);
  for (const Call::Path &other : llvm::drop_begin(met)) {
    if (!spend(1, 0))
      return;
    paths.join(other.node, [&](const Sum &condition, auto changes) {
      merge(condition, changes);
    });
  }
}

void Run::merge(const Sum &condition,
                llvm::MutableArrayRef<Paths::Change> changes) {
  bool isEnd = top->pc + 1 == top->routine->ops.size();
  while (!changes.empty()) {
    Paths::Change &change = changes.front();
    size_t count = 1;
    // Only a value that was made on every way here can still be read.
    if (change.store == top->frame &&
        (isEnd || (change.writer != Paths::anyWriter &&
                   !order().precedes(change.writer, top->pc))))
      change.mine = values.lost;
    else if (change.store->width == 8)
      count = mergeBytes(values, condition, changes);
    else
      change.mine = values.choose(condition, change.mine, change.theirs);
    changes = changes.drop_front(count);
  }
}

void Run::dropPath() {
  while (!task->calls.empty() && task->calls.back().waiting.empty())
    task->calls.pop_back();
  if (task->calls.empty()) {
    results.isDoomed = true;
    return setTop(nullptr);
  }
  paths.abandon();
  setTop(&task->calls.back());
  resume();
}

bool Run::mayPart(uint32_t site) {
  if (paths.count() < pathsAtFirstQuery / 2)
    pathsAtNextQuery = pathsAtFirstQuery;
  if (paths.count() < pathsAtNextQuery)
    return true;
  if (paths.count() >= mostPaths)
    return giveUp(site, "the data decides how long this loop runs, and no "
                        "bound was found; see --range");
  if (isPossible(paths.guard())) {
    pathsAtNextQuery = std::min(2 * paths.count(), mostPaths);
    return true;
  }
  dropPath();
  return false;
}

void Run::jumpUnless(const Instr &instr, const Value &condition) {
  uint32_t from = top->from, target = from + instr.k[0];
  std::optional<bool> holds = condition.bits != 0;
  Id test = 0;
  if (condition.symbol) {
    if (!forbidFlaws(condition, instr.site))
      return;
    test = terms.intern(values.number(condition, 1, false));
    holds = test < 2 ? test : paths.decide(test);
  }
  if (holds) {
    top->pc = *holds ? from + 1 : target;
    return;
  }
  if (!mayPart(instr.site))
    return;
  wait(paths.branch(test), from + 1, order().rank(from, from + 1));
  wait(paths.branch(terms.negation(test)), target, order().rank(from, target));
  resume();
}

bool Run::areFixed(llvm::ArrayRef<uint32_t> regs, uint32_t site) {
  for (uint32_t reg : regs)
    if (const Value &value = registers[reg];
        value.symbol && !value.symbol->store && !split(reg, site))
      return false;
  return true;
}

/// The values that a number may have, each with its condition. They may be
/// symbolic in their turn. Empty if there are too many.
static std::vector<std::pair<Sum, Value>> casesOf(Values &values,
                                                  const Sum &number) {
  Terms &terms = values.terms;
  std::vector<std::pair<Sum, Value>> cases;
  for (const Term &term : number.terms()) {
    const Atom &atom = terms.atom(term.first);
    bool isChoice = atom.kind == Atom::Kind::Choice;
    if (term.second || !(isChoice || atom.range == Interval{0, 1}))
      continue;
    Sum self = terms.sumOf(term.first);
    Sum test = isChoice ? terms[atom.operands[0]] : self;
    for (int holds : {1, 0}) {
      Sum arm = isChoice ? terms[atom.operands[2 - holds]] : holds;
      cases.emplace_back(
          holds ? test : 1 - test,
          values.make(terms.settle(number + (arm - self) * term.factor), 64));
    }
    return cases;
  }
  Int stride = contentOf(number).magnitude();
  if (number.range.span() / stride >= mostCases)
    return cases;
  for (Int each =
           number.range.high -
           (number.range.high - number.constant -
            (number.range.high - number.constant).floorOver(stride) * stride);
       each >= number.range.low; each = each - stride)
    cases.emplace_back(terms.isZero(number - each), values.make(each, 64));
  return cases;
}

bool Run::split(uint32_t reg, uint32_t site) {
  Value value = registers[reg];
  std::vector<std::pair<Sum, Value>> cases;
  if (const Symbol &symbol = *value.symbol; isHandle(value)) {
    cases = {{symbol.sum, symbol.a}, {1 - symbol.sum, symbol.b}};
  } else if (!forbidFlaws(value, site)) {
    return false;
  } else if (Sum number = terms.settle(index(reg)); number.isConstant()) {
    assign(reg, values.make(number, 64));
    return true;
  } else {
    cases = casesOf(values, number);
  }
  if (cases.empty())
    return giveUp(site, "the data decides a size or an offset; see --range");
  if (!mayPart(site))
    return false;
  Paths::Node *parent = paths.current;
  for (auto &[condition, fixed] : cases) {
    wait(paths.branch(terms.intern(condition)), top->from, Order::atOnce);
    paths.enter(parent->children.back());
    assign(reg, std::move(fixed));
    paths.enter(parent);
  }
  resume();
  return false;
}

} // namespace bittrue::prove
