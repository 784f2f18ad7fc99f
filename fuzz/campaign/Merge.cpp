// Joins the shards of a campaign.
#include "fuzz/campaign/Campaign.h"

#include "fuzz/campaign/Folder.h"

#include "llvm/Support/FormatVariadic.h"

namespace bittrue {

/// Of two ledgers of one shard, the one that has come further counts.
static void join(CampaignState &all, std::vector<Ledger> ledgers) {
  auto progress = [](const Ledger &ledger) {
    return std::pair(ledger.begun - ledger.open.size(), ledger.isFinished);
  };
  for (Ledger &ledger : ledgers) {
    auto known =
        std::ranges::lower_bound(all.ledgers, ledger.shard, {}, &Ledger::shard);
    if (known == all.ledgers.end() || known->shard != ledger.shard)
      all.ledgers.insert(known, std::move(ledger));
    else if (progress(*known) < progress(ledger))
      *known = std::move(ledger);
  }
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
  for (const Ledger &ledger : all.ledgers) {
    missUntil(ledger.shard);
    if (!ledger.isFinished)
      report.skipped.push_back(
          {"the rest of shard " + name(ledger.shard),
           "it was stopped, and goes on if its command is given again"});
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
    else
      join(*all, std::move((*found)->ledgers));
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
    join(*all, std::move(before->ledgers));
  }
  if (llvm::Error error = (*folder)->save(*all))
    return error;
  Report report = (*folder)->report(*all);
  llvm::append_range(report.warnings, warnings);
  reportGaps(*all, report);
  return report;
}

} // namespace bittrue
