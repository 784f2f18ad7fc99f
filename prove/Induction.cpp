#include "prove/Induction.h"

#include "interp/machine/Objects.h"
#include "prove/run/Cells.h"
#include "prove/run/Memory.h"

namespace bittrue::prove {

constexpr unsigned mostRefinements = 6;

Value Induction::read(const Cell &cell) const {
  unsigned width = cell.store->width;
  return readBits(runners[cell.runner].run->values, *cell.store,
                  cell.index * storageBytes(width), width);
}

Sum Induction::numberOf(const Cell &cell, bool isSigned) const {
  return runners[cell.runner].run->values.number(read(cell), cell.store->width,
                                                 isSigned);
}

bool Induction::hasOtherState() const {
  return llvm::any_of(runners, [&](const Runner &runner) {
    // Only a global that has changed can lead to the heap.
    return runner.run->holdsItems() ||
           (runner.run->objects.onHeap &&
            llvm::any_of(cells, [&](const Cell &cell) {
              return cell.hasChanged && &runners[cell.runner] == &runner;
            }));
  });
}

bool Induction::observe() {
  for (auto [number, runner] : llvm::enumerate(runners))
    for (size_t index : runner.run->usedGlobals()) {
      Store &store = runner.run->global(index);
      if (!known.insert(&store).second)
        continue;
      Array first =
          arrayOf(runner.run->values, runner.program.globals[index].contents);
      for (auto [at, value] : llvm::enumerate(first.cells)) {
        Cell &cell = cells.emplace_back(Cell{number, &store, at, value});
        for (bool isSigned : {false, true})
          cell.ranges[isSigned] =
              runner.run->values.number(value, store.width, isSigned).range;
      }
    }
  bool isSame = true;
  stepsTaken += cells.size() / 4;
  for (Cell &cell : cells) {
    const Value &now = cell.store->cells[cell.index];
    cell.history = cell.history * 1000003 + (now.symbol ? 1 : now.bits);
    if (now == cell.last)
      continue;
    cell.last = now;
    cell.hasChanged = true;
    isSame = false;
    for (bool isSigned : {false, true})
      if (!now.symbol)
        cell.ranges[isSigned] =
            cell.ranges[isSigned].hull(numberOf(cell, isSigned).range);
  }
  return isSame && !hasOtherState();
}

uint64_t Induction::changingCells() const {
  llvm::DenseSet<Store *> changed;
  std::vector<uint64_t> counts(runners.size());
  for (const Cell &cell : cells)
    if (cell.hasChanged && changed.insert(cell.store).second)
      counts[cell.runner] += cell.store->size();
  return *llvm::max_element(counts);
}

std::optional<std::vector<Induction::Class>> Induction::guessClasses() {
  llvm::DenseMap<Id, size_t> popularity;
  for (Cell &cell : cells)
    for (bool isSigned : {false, true})
      ++popularity[terms.intern(numberOf(cell, isSigned))];
  std::map<std::pair<Id, uint64_t>, Class> classes;
  for (Cell &cell : cells) {
    if (Values::flawsOf(read(cell)).any())
      return std::nullopt;
    Id ids[] = {terms.intern(numberOf(cell, false)),
                terms.intern(numberOf(cell, true))};
    bool isSigned = ids[0] == ids[1]
                        ? cell.ranges[1].span() < cell.ranges[0].span()
                        : popularity[ids[1]] >= popularity[ids[0]];
    const Sum &number = terms[ids[isSigned]];
    Interval range = number.range.hull(cell.ranges[isSigned]);
    Class &own =
        classes[{ids[isSigned], number.isConstant() ? cell.history : 0}];
    own.range = own.members.empty() ? range : own.range.hull(range);
    own.members.push_back(&cell);
  }
  return std::vector(
      std::make_move_iterator(llvm::make_second_range(classes).begin()),
      std::make_move_iterator(llvm::make_second_range(classes).end()));
}

bool Induction::refine(std::vector<Class> &classes, Obligations &step) {
  bool isKept = true;
  std::vector<Class> weaker;
  for (Class &each : classes) {
    std::ranges::sort(each.members, std::greater(),
                      [](const Cell *cell) { return cell->store->width; });
    for (std::vector<Cell *> rest = each.members; !rest.empty();) {
      Cell &widest = *rest.front();
      bool isSigned = each.range.low < 0;
      Sum number = numberOf(widest, isSigned);
      Class &part = weaker.emplace_back(Class{{}, each.range});
      std::erase_if(rest, [&](Cell *cell) {
        Values &values = runners[cell->runner].run->values;
        unsigned width = cell->store->width;
        if (cell != &widest &&
            !step.isNever(1 - terms.isCongruent(values.low(read(*cell), width),
                                                number, width)))
          return false;
        part.members.push_back(cell);
        return true;
      });
      isKept &= rest.empty();
      if (step.isNever(terms.outside(number, each.range)))
        continue;
      isKept = false;
      Interval narrowest =
          Interval::ofType(part.members.back()->store->width, isSigned);
      Interval whole = Interval::ofType(widest.store->width, isSigned);
      part.range =
          each.range.hull(each.range.span() == 0           ? number.range
                          : each.range.contains(narrowest) ? whole
                                                           : narrowest);
    }
  }
  classes = std::move(weaker);
  return isKept;
}

bool Induction::holds() {
  std::optional<std::vector<Class>> classes =
      hasOtherState() ? std::nullopt : guessClasses();
  if (!classes)
    return false;
  bool isProved = false;
  for (unsigned round = 0; round < mostRefinements && !budget.isSpent();
       ++round) {
    // A run of its own, which may end anywhere, leaves the sides' runs whole.
    std::vector<std::unique_ptr<Run>> kept;
    std::deque<Cell> keptCells = cells;
    for (Runner &runner : runners) {
      auto fresh = std::make_unique<Run>(terms, runner.program, budget,
                                         [](Id) { return true; });
      kept.push_back(std::exchange(runner.run, std::move(fresh)));
    }
    for (Cell &cell : cells)
      cell.store = &runners[cell.runner].run->global(cell.store->number -
                                                     interp::firstObject);
    for (const Class &each : *classes) {
      Sum number = terms.input(each.range);
      for (Cell *cell : each.members)
        cell->store->cells[cell->index] =
            runners[cell->runner].run->values.make(number, cell->store->width);
    }
    Obligations step(problem, terms, budget, decider, /*isHypothetical=*/true);
    bool isRight =
        step.call(runners) && !hasOtherState() &&
        llvm::all_of(llvm::zip(runners, kept),
                     [](auto both) {
                       auto &[runner, old] = both;
                       return runner.run->usedGlobals() == old->usedGlobals();
                     }) &&
        llvm::none_of(cells, [&](const Cell &cell) {
          return Values::flawsOf(read(cell)).any();
        });
    isProved = isRight && refine(*classes, step);
    for (auto [cell, old] : llvm::zip(cells, keptCells))
      cell.store = old.store;
    for (auto [runner, run] : llvm::zip(runners, kept))
      runner.run = std::move(run);
    if (isProved || !isRight)
      break;
  }
  return isProved;
}

} // namespace bittrue::prove
