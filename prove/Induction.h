// Proves that what held for some calls holds for all. The cells of state that
// have been equal so far are taken to stay so, and within the range that they
// have had; one call from any such state must then lead to another.
#pragma once

#include "prove/Obligations.h"

namespace bittrue::prove {

class Induction {
public:
  Induction(const Problem &problem, Terms &terms, Budget &budget,
            Decider &decider, llvm::MutableArrayRef<Runner> runners)
      : problem(problem), terms(terms), budget(budget), decider(decider),
        runners(runners) {}

  /// After each call: says whether that has left the state as it found it.
  bool observe();
  /// It leaves the state as it is.
  bool holds();
  /// Of the side that has most.
  uint64_t changingCells() const;

private:
  struct Cell {
    size_t runner;
    Store *store;
    size_t index;
    Value last;
    /// Of the numbers that it has held, where no input decided them.
    uint64_t history = 0;
    Interval ranges[2] = {};
    bool hasChanged = false;
  };
  /// Each member has the low bits of one number in the range.
  struct Class {
    std::vector<Cell *> members;
    Interval range;
  };

  Value read(const Cell &cell) const;
  Sum numberOf(const Cell &cell, bool isSigned) const;
  std::optional<std::vector<Class>> guessClasses();
  /// After a call from the classes' states: whether they hold again. If not,
  /// they are made weaker.
  bool refine(std::vector<Class> &classes, Obligations &step);
  bool hasOtherState() const;

  const Problem &problem;
  Terms &terms;
  Budget &budget;
  Decider &decider;
  llvm::MutableArrayRef<Runner> runners;
  std::deque<Cell> cells;
  llvm::DenseSet<Store *> known;
};

} // namespace bittrue::prove
