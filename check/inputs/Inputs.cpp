#include "check/inputs/Inputs.h"

#include "check/inputs/Generator.h"
#include "check/inputs/KernelInputs.h"
#include "check/inputs/Shrink.h"
#include "data/Cells.h"

namespace bittrue {
namespace {

std::optional<uint64_t> spaceSize(llvm::ArrayRef<Port> ports,
                                  llvm::ArrayRef<Domain> domains) {
  BigInt size = 1;
  for (auto [port, domain] : llvm::zip_equal(ports, domains)) {
    std::optional<size_t> cells = cellCount(port);
    if (!cells)
      return std::nullopt;
    BigInt choices = domain.size();
    for (size_t cell = 0; cell < *cells && choices > 1; ++cell) {
      size *= choices;
      if (size > UINT64_MAX)
        return std::nullopt;
    }
  }
  return static_cast<uint64_t>(size);
}

class GeneratedInputs final : public TrialSource {
public:
  GeneratedInputs(std::vector<Port> ports, std::vector<Domain> domains,
                  const InputOptions &options)
      : ports(std::move(ports)), domains(std::move(domains)),
        total(options.trials) {
    std::optional<uint64_t> size = spaceSize(this->ports, this->domains);
    if (size && *size <= total)
      total = *size;
    else
      generator.emplace(this->ports, this->domains, options.seed,
                        options.likely);
  }

  std::vector<Trial> next(size_t count) override {
    std::vector<Trial> trials;
    for (; trials.size() < count && handedOut < total; ++handedOut)
      trials.push_back(generator ? generator->trial(handedOut)
                                 : enumerate(handedOut));
    return trials;
  }

  bool coveredEverything() const override {
    return !generator && handedOut == total;
  }

  Trial shrink(Trial trial, FirstFailing firstFailing,
               size_t attempts) override {
    return shrinkTrial(std::move(trial), ports, domains, firstFailing,
                       attempts);
  }

private:
  /// The cells are the digits of `index`. Each counts up from its value of
  /// least magnitude, and then goes on from its lowest.
  Trial enumerate(uint64_t index) const {
    Trial trial;
    for (auto [port, domain] : llvm::zip_equal(ports, domains)) {
      Tensor &tensor = trial.emplace_back(port.type, port.shape);
      for (size_t cell = 0; cell < tensor.size(); ++cell) {
        auto radix = static_cast<uint64_t>(domain.size());
        BigInt ordinal = domain.clamp(0) + index % radix;
        domain.write(tensor, cell,
                     ordinal > domain.high ? ordinal - radix : ordinal);
        index /= radix;
      }
    }
    return trial;
  }

  std::vector<Port> ports;
  std::vector<Domain> domains;
  /// None where the inputs are enumerated.
  std::optional<Generator> generator;
  uint64_t total;
  uint64_t handedOut = 0;
};

} // namespace

llvm::Expected<std::unique_ptr<TrialSource>>
generateInputs(const Signature &signature, const InputOptions &options) {
  auto domains = findDomains(signature, options.ranges);
  if (!domains)
    return domains.takeError();
  return std::make_unique<GeneratedInputs>(signature.arguments,
                                           std::move(*domains), options);
}

llvm::Expected<std::unique_ptr<TrialSource>>
generateInputs(const Kernel &kernel, const InputOptions &options) {
  auto domains = findDomains(kernel.declared, options.ranges);
  if (!domains)
    return domains.takeError();
  std::optional<uint64_t> size = spaceSize(kernel.declared.arguments, *domains);
  if (size && *size <= options.trials)
    return generateInputs(kernel.declared, options);
  return makeKernelInputs(kernel, std::move(*domains), options);
}

std::optional<uint64_t> inputSpaceSize(const Signature &signature,
                                       llvm::ArrayRef<std::string> ranges) {
  auto domains = llvm::expectedToOptional(findDomains(signature, ranges));
  return domains ? spaceSize(signature.arguments, *domains) : std::nullopt;
}

} // namespace bittrue
