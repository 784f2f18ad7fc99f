// A campaign on disk. `campaign.json` holds everything and is replaced whole,
// so a kill at any moment leaves a sound folder; `reproducers/` follows from
// it.
#pragma once

#include "fuzz/campaign/Ledger.h"

namespace bittrue {

struct CampaignState {
  Settings settings = {};
  uint64_t shards = 1;
  /// One where `fuzz` wrote it, and any number after `merge`.
  std::vector<Ledger> ledgers = {};
};

/// None if the folder has no campaign.
llvm::Expected<std::optional<CampaignState>>
readCampaign(llvm::StringRef folder);

/// A Refusal that names the first difference, unless the campaign that was
/// `found` in `folder` and the `wanted` one have the same flags.
llvm::Error checkSameCampaign(const CampaignState &found,
                              llvm::StringRef folder,
                              const CampaignState &wanted);

/// A folder that this process alone may write to.
class Folder {
public:
  /// Makes the folder if need be. One that is in use is a Refusal.
  static llvm::Expected<std::unique_ptr<Folder>> claim(llvm::StringRef path);
  ~Folder();

  llvm::Error save(const CampaignState &state);
  Report report(const CampaignState &state) const;

  /// What was there when it was claimed.
  std::optional<CampaignState> found;

private:
  explicit Folder(llvm::StringRef path);
  llvm::Error writeReproducers(const CampaignState &state);

  std::string path, reproducers;
  int lock = -1;
  /// The files that may be there and are ours, with the text last written.
  std::map<std::string, std::string> written;
};

} // namespace bittrue
