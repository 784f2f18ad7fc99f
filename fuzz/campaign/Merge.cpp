// Joins the shards of a campaign.
#include "fuzz/campaign/Campaign.h"

#include "fuzz/campaign/Findings.h"
#include "fuzz/campaign/Folder.h"

#include "llvm/Support/FormatVariadic.h"

namespace bittrue {

/// Whether `ahead` can be a later save of `behind`.
static bool goesOnFrom(const Ledger &ahead, const Ledger &behind) {
  return ahead.hasToolsOf(behind) && ahead.round == behind.round &&
         llvm::all_of(behind.tally.failures,
                      [&](const auto &each) {
                        return ahead.tally.failures.contains(each.first);
                      }) &&
         llvm::all_of(behind.replies, [&](const auto &each) {
           auto same = ahead.replies.find(each.first);
           return same == ahead.replies.end() || *same == each;
         });
}

/// Of two copies of one shard, the one that has come further counts. Returns
/// the ledgers that are no copies of those which `all` has for their shards.
static std::vector<Ledger> join(CampaignState &all,
                                std::vector<Ledger> ledgers) {
  auto progress = [](const Ledger &ledger) {
    return std::pair(ledger.checked(), ledger.isFinished);
  };
  std::vector<Ledger> others;
  for (Ledger &ledger : ledgers) {
    auto known =
        std::ranges::lower_bound(all.ledgers, ledger.shard, {}, &Ledger::shard);
    if (known == all.ledgers.end() || known->shard != ledger.shard) {
      all.ledgers.insert(known, std::move(ledger));
      continue;
    }
    bool isAhead = progress(*known) < progress(ledger);
    if (!(isAhead ? goesOnFrom(ledger, *known) : goesOnFrom(*known, ledger))) {
      others.push_back(std::move(ledger));
      continue;
    }
    if (isAhead)
      std::swap(*known, ledger);
    // A merged folder may hold findings that the shard's own never had.
    inherit(*known, {.earlier = std::move(ledger.earlier)});
  }
  return others;
}

/// The least `--programs` that the shards which ran to their count were given.
static uint64_t programsAskedFor(const CampaignState &all) {
  uint64_t programs = 0;
  for (const Ledger &ledger : all.ledgers)
    if (ledger.isFinished && !ledger.isTimed && ledger.begun)
      programs = std::max(programs,
                          (ledger.begun - 1) * all.shards + ledger.shard + 1);
  return programs;
}

static void reportGaps(const CampaignState &all, Report &report) {
  auto name = [&](uint64_t shard) {
    return llvm::formatv("{0}/{1}", shard, all.shards).str();
  };
  uint64_t next = 0;
  auto missUntil = [&](uint64_t end) {
    // A long gap is named by its ends.
    if (end - next > 16)
      report.skipped.push_back({"shards " + name(next) + " to " + name(end - 1),
                                "they are missing from these folders"});
    else
      for (; next < end; ++next)
        report.skipped.push_back(
            {"shard " + name(next), "it is missing from these folders"});
    next = end + 1;
  };
  uint64_t programs = programsAskedFor(all);
  const Ledger &first = all.ledgers.front();
  for (const Ledger &ledger : all.ledgers) {
    missUntil(ledger.shard);
    uint64_t share = programs > ledger.shard
                         ? (programs - ledger.shard - 1) / all.shards + 1
                         : 0;
    if (!ledger.hasToolsOf(first))
      report.skipped.push_back(
          {"shard " + name(ledger.shard),
           "it was checked with another bittrue or other tools than shard " +
               name(first.shard) + "; give the older one's command again"});
    if (!ledger.isFinished)
      report.skipped.push_back(
          {"the rest of shard " + name(ledger.shard),
           "it was stopped, and goes on if its command is given again"});
    else if (ledger.checked() < share)
      report.skipped.push_back(
          {"the rest of shard " + name(ledger.shard),
           llvm::formatv("it has {0} of its {1} programs; give every shard "
                         "the same --programs",
                         ledger.checked(), share)});
  }
  missUntil(all.shards);
}

llvm::Expected<Report> merge(llvm::ArrayRef<std::string> folders,
                             llvm::StringRef output) {
  std::optional<CampaignState> all;
  std::vector<Note> warnings;
  for (const std::string &path : folders) {
    auto found = readCampaign(path);
    if (!found)
      return found.takeError();
    // A shard that never started has left nothing, and is reported as missing.
    if (!*found)
      warnings.push_back({"there is no campaign here", {path}});
    else if (!all)
      all = std::move(*found);
    else if (llvm::Error error = checkSameCampaign(**found, path, *all))
      return error;
    else if (!join(*all, std::move((*found)->ledgers)).empty())
      return refuse({path}, "an earlier folder holds the same shard, checked "
                            "with other tools; give only the newer one");
  }
  if (!all)
    return refuse({folders.empty() ? "" : folders.front()},
                  "there is no campaign here; `fuzz --out` makes one");

  auto folder = Folder::claim(output);
  if (!folder)
    return folder.takeError();
  if (std::optional<CampaignState> &before = (*folder)->found) {
    if (llvm::Error error = checkSameCampaign(*before, output, *all))
      return error;
    for (const Ledger &outdated : join(*all, std::move(before->ledgers)))
      inherit(*std::ranges::find(all->ledgers, outdated.shard, &Ledger::shard),
              outdated);
  }
  if (llvm::Error error = (*folder)->save(*all))
    return error;
  Report report = (*folder)->report(*all);
  llvm::append_range(report.warnings, warnings);
  reportGaps(*all, report);
  return report;
}

} // namespace bittrue
