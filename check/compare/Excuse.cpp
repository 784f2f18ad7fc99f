#include "check/compare/Excuse.h"

namespace bittrue {

using namespace bounds;

const Tensor *Dispute::in(const Outcome &outcome) const {
  if ((!outcome.finished() && outcome.outputs.empty()) ||
      (print && *print >= outcome.printed.size()))
    return nullptr;
  const std::vector<Tensor> &all =
      print ? outcome.printed[*print].values : outcome.outputs;
  return tensor < all.size() ? &all[tensor] : nullptr;
}

static bool haveSameLayout(const Printed &a, const Printed &b) {
  return a.format == b.format &&
         llvm::equal(a.values, b.values, [](const Tensor &x, const Tensor &y) {
           return x.shape() == y.shape();
         });
}

std::optional<size_t> firstOtherPrint(const Outcome &a, const Outcome &b) {
  auto [inA, inB] = std::ranges::mismatch(a.printed, b.printed, haveSameLayout);
  if (inA == a.printed.end() && inB == b.printed.end())
    return std::nullopt;
  return inA - a.printed.begin();
}

/// A cell of `tensor` as Dispute::Cell gives the other side's.
static double beside(const Tensor &reference, const Tensor &tensor,
                     size_t cell) {
  if (tensor.type().isFloat())
    return floatValue(tensor.word(cell), tensor.type());
  return BigInt(tensor.integer(cell) - reference.integer(cell))
      .convert_to<double>();
}

/// How far apart two such numbers are.
static double distance(double a, double b) {
  if (a == b || (std::isnan(a) && std::isnan(b)))
    return 0;
  return std::isfinite(a) && std::isfinite(b) ? std::abs(a - b) : INFINITY;
}

Run Excuser::run(Course course) {
  Run run = envelope.run(
      trial, course,
      llvm::SaturatingMultiplyAdd<uint64_t>(reference.steps, 8, 1 << 16));
  steps += run.outcome.steps + run.moreSteps;
  return run;
}

unsigned Excuser::mostRuns() const {
  return std::clamp<uint64_t>((1 << 20) / (reference.steps + 1), 8,
                              isThorough ? 64 : 8);
}

void Excuser::eachPath(llvm::function_ref<bool(Run &)> visit) {
  Run own = run({});
  double ways = own.ways;
  if (visit(own))
    return;
  // Two forks take the one other way; more ways are hit by chance.
  for (unsigned number = 0;
       number < std::min<double>(mostRuns(), 16 * ways - 30); ++number) {
    Run fork = run({Course::Kind::Fork, number});
    ways = std::max(ways, fork.ways);
    if (visit(fork))
      return;
  }
}

std::optional<Run>
Excuser::findFork(llvm::function_ref<bool(const Outcome &)> fits) {
  std::optional<Run> found;
  eachPath([&](Run &run) {
    if (run.outcome.finished() && fits(run.outcome))
      found = std::move(run);
    return found.has_value();
  });
  // As for a large difference, moving the inexact results must lead there.
  for (unsigned number = 0; found && number < mostRuns(); ++number)
    if (firstOtherPrint(run({Course::Kind::Shaken, number}).outcome, reference))
      return found;
  return std::nullopt;
}

void Excuser::admit(const Run &run, Dispute &dispute) const {
  const Tensor &ours = *dispute.in(reference),
               *tensor = dispute.in(run.outcome);
  if (!run.outcome.finished() || !tensor || tensor->shape() != ours.shape() ||
      tensor->type() != ours.type())
    return;
  size_t place = dispute.tensor;
  for (const Printed &earlier : llvm::ArrayRef(run.outcome.printed)
                                    .take_front(dispute.print.value_or(-1)))
    place += earlier.values.size();
  const std::vector<std::optional<Bound>> &bounds = run.bounds[place];

  ElementType type = ours.type();
  for (Dispute::Cell &cell : dispute.cells) {
    if (cell.isExcused() || !tensor->isWritten(cell.index))
      continue;
    Bounded value{tensor->bits(cell.index), type.width,
                  bounds.empty() ? std::nullopt : bounds[cell.index]};
    Origin origin = value.origin();
    if (value.bits != ours.bits(cell.index))
      origin.join(run.fork);
    bool isWithin = false;
    if (type.isFloat()) {
      isWithin = value.asFloat(type).contains(cell.theirs);
    } else {
      Bound offsets = value.asInteger();
      double offset = cell.theirs - beside(ours, *tensor, cell.index);
      for (double turns : {0, -1, 1}) {
        double wrapped = offset + std::ldexp(turns, type.width);
        isWithin |= offsets.low <= wrapped && wrapped <= offsets.high;
      }
    }
    if (isWithin)
      cell.origin = origin;
    else if (!cell.origin.site)
      cell.origin.site = origin.site;
  }
}

namespace {

/// The excused cells of a dispute that differ by much, and how far the cells of
/// that tensor have been seen to move.
struct Doubt {
  Doubt(Dispute &dispute, const Tensor &ours) : dispute(dispute), ours(ours) {
    if (ours.type().isFloat()) {
      double largest = 0;
      for (size_t cell = 0; cell < ours.size(); ++cell)
        if (double size = std::abs(own(cell)); std::isfinite(size))
          largest = std::max(largest, size);
      double epsilon = epsilonOf(ours.type());
      admitted = largest *
                 (ours.type().width == 16 ? 4 * epsilon : std::sqrt(epsilon));
    }
    for (Dispute::Cell &cell : dispute.cells)
      if (cell.isExcused())
        cells.push_back(&cell);
    settle();
  }

  double own(size_t cell) const { return beside(ours, ours, cell); }

  void learn(const Outcome &shaken) {
    const Tensor *tensor = dispute.in(shaken);
    if (!tensor || tensor->shape() != ours.shape())
      return;
    hasLearned = true;
    for (size_t cell = 0; cell < ours.size(); ++cell)
      if (double moved = distance(own(cell), beside(ours, *tensor, cell));
          tensor->isWritten(cell) && std::isfinite(moved))
        admitted = std::max(admitted, 2 * moved);
    // Poison may be anything, and no distance tells of infinities and NaNs.
    std::erase_if(cells, [&](const Dispute::Cell *cell) {
      double from = own(cell->index);
      return !tensor->isWritten(cell->index) ||
             (std::isinf(distance(from, cell->theirs)) &&
              std::isinf(distance(from, beside(ours, *tensor, cell->index))));
    });
    settle();
  }

  void settle() {
    std::erase_if(cells, [&](const Dispute::Cell *cell) {
      return distance(own(cell->index), cell->theirs) <= admitted;
    });
  }

  Dispute &dispute;
  const Tensor &ours;
  std::vector<Dispute::Cell *> cells;
  double admitted = 1;
  bool hasLearned = false;
};

} // namespace

/// A bound for the worst case grows with each layer of a network and each turn
/// of a feedback loop, until it admits anything. So a large difference must
/// also be of a size that moving the inexact results really brings about.
void Excuser::confirm(llvm::MutableArrayRef<Dispute> disputes) {
  std::vector<Doubt> doubts;
  for (Dispute &dispute : disputes)
    doubts.emplace_back(dispute, *dispute.in(reference));
  auto isOpen = [](const Doubt &doubt) { return !doubt.cells.empty(); };
  for (unsigned number = 0; number < mostRuns() && llvm::any_of(doubts, isOpen);
       ++number) {
    Outcome shaken = run({Course::Kind::Shaken, number}).outcome;
    for (Doubt &doubt : llvm::make_filter_range(doubts, isOpen))
      doubt.learn(shaken);
  }
  for (const Doubt &doubt : doubts)
    for (Dispute::Cell *cell : doubt.cells)
      if (doubt.hasLearned)
        cell->origin = {};
}

void Excuser::excuse(llvm::MutableArrayRef<Dispute> disputes) {
  eachPath([&](const Run &run) {
    bool areExcused = true;
    for (Dispute &dispute : disputes) {
      admit(run, dispute);
      areExcused &=
          llvm::all_of(dispute.cells, std::mem_fn(&Dispute::Cell::isExcused));
    }
    return areExcused;
  });
  confirm(disputes);
}

} // namespace bittrue
