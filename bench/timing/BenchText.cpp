// The report of `bench`, for people.
#include "bench/timing/Bench.h"
#include "report/Excerpt.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace bittrue::timing {
namespace {

using Colors = llvm::raw_ostream::Colors;

/// Three significant digits, or all that stand before the point.
std::string figure(double value) {
  return llvm::formatv(value < 9.995   ? "{0:F2}"
                       : value < 99.95 ? "{0:F1}"
                                       : "{0:F0}",
                       value);
}

std::string showTime(double nanoseconds) {
  for (const char *unit : {" ns", " us", " ms"}) {
    if (nanoseconds < 999.5)
      return figure(nanoseconds) + unit;
    nanoseconds /= 1000;
  }
  return figure(nanoseconds) + " s";
}

std::string showRatio(double ratio) {
  if (ratio >= 2)
    return figure(ratio) + "x";
  long percent = std::lround((ratio - 1) * 100);
  return (percent > 0 ? "+" : "") + std::to_string(percent) + "%";
}

class BenchWriter {
public:
  BenchWriter(const BenchReport &report, llvm::raw_ostream &out)
      : report(report), timings(report.measured->timings), out(out) {}

  void write() {
    const Setting &setting = report.measured->setting;
    out << "\n"
        << printable(setting.kernel) << " on " << setting.origin << ", "
        << setting.processor << "\n";
    bool hasStages = llvm::any_of(
        timings, [](const auto &each) { return !each.second.stages.empty(); });
    table(compileGroup, hasStages ? llvm::ArrayRef(stageNames) : Columns(),
          [](const Timing &timing, llvm::StringRef stage) -> std::string {
            auto times = timing.stages.find(stage);
            return times == timing.stages.end()
                       ? ""
                       : showTime(median(times->second));
          });
    double first = 0;
    table(callGroup, {"speed-up"}, [&](const Timing &timing, llvm::StringRef) {
      if (first == 0)
        first = median(timing.total);
      return figure(first / median(timing.total)) + "x";
    });
    if (report.comparison)
      conclude(*report.comparison);
  }

private:
  using Columns = llvm::ArrayRef<llvm::StringLiteral>;
  using Cell = llvm::function_ref<std::string(const Timing &, llvm::StringRef)>;
  using Row = std::vector<std::string>;

  void table(llvm::StringRef group, Columns columns, Cell cell) {
    Row head = {group.drop_back().str(), "median", "spread"};
    head.insert(head.end(), columns.begin(), columns.end());
    if (report.comparison)
      llvm::append_values(head, "saved", "change");
    out << '\n';
    emphasise(line(head));
    out << '\n';
    for (const auto &[name, timing] : timings) {
      if (!name.starts_with(group))
        continue;
      Row row = {name.substr(group.size()), showTime(median(timing.total)),
                 llvm::formatv("{0:F0}%", 100 * spread(timing.total))};
      for (llvm::StringRef column : columns)
        row.push_back(cell(timing, column));
      finishRow(name, std::move(row));
    }
  }

  void finishRow(const std::string &name, Row row) {
    Verdict verdict = Verdict::Same;
    if (report.comparison && report.comparison->changes.contains(name)) {
      const Change &change = report.comparison->changes.at(name);
      llvm::append_values(row, showTime(change.saved),
                          showRatio(change.now / change.saved));
      verdict = change.verdict;
    } else if (report.comparison) {
      row.emplace_back("none");
    }
    out << line(row);
    if (verdict == Verdict::Slower)
      emphasise("  slower", Colors::RED);
    if (verdict == Verdict::Unsure)
      emphasise("  unsure", Colors::YELLOW);
    if (verdict == Verdict::Faster)
      emphasise("  faster", Colors::GREEN);
    out << '\n';
  }

  static std::string line(const Row &row) {
    std::string text = llvm::formatv("{0,-12}", row.front());
    for (const std::string &cell : llvm::drop_begin(row))
      text += llvm::formatv(" {0,9}", cell);
    return llvm::StringRef(text).rtrim().str();
  }

  void conclude(const Comparison &comparison) {
    out << '\n';
    for (const auto &[name, change] : comparison.changes) {
      if (change.verdict != Verdict::Slower)
        continue;
      emphasise("regression: ", Colors::RED);
      out << name << " takes " << showTime(change.now) << ", and took "
          << showTime(change.saved);
      if (!change.stage.empty())
        out << "; " << change.stage << " grew most";
      out << '\n';
    }
    const Allowance &allowance = comparison.allowance;
    if (allowance.greatestDrift > 1.05) {
      emphasise("note: ", Colors::CYAN);
      out << "the machine itself is slower than in the saved run ("
          << showRatio(allowance.greatestDrift)
          << "), so that much more was allowed\n";
    }
    if (size_t slower = comparison.count(Verdict::Slower))
      emphasise(counted(slower, "regression"), Colors::RED);
    else if (exitStatus(report) != 0)
      emphasise("incomplete, no regression", Colors::YELLOW);
    else
      emphasise("ok, no regression", Colors::GREEN);
    out << ": compared " << counted(comparison.changes.size(), "timing")
        << " with " << printable(comparison.file) << ", at a threshold of "
        << llvm::format("%g", 100 * allowance.threshold) << "%\n";
  }

  void emphasise(llvm::StringRef text, Colors color = Colors::SAVEDCOLOR) {
    out.changeColor(color, /*Bold=*/true) << text;
    out.resetColor();
  }

  const BenchReport &report;
  const Timings &timings;
  llvm::raw_ostream &out;
};

} // namespace

void writeText(const BenchReport &report, llvm::raw_ostream &out) {
  writeText(report.check, out);
  if (report.measured)
    BenchWriter(report, out).write();
  else
    out << "nothing was timed\n";
}

} // namespace bittrue::timing
