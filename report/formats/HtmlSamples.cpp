// The error of one output, sample by sample.
#include "report/ExplanationWriter.h"
#include "report/formats/Html.h"

#include "llvm/Support/Format.h"

#include <cmath>

namespace bittrue::html {

Markup errorPlot(const SampleErrors &errors) {
  constexpr int width = 720, height = 96, least = 3;
  double top = 0;
  for (const std::optional<double> &error : errors.bins)
    if (error && std::isfinite(*error))
      top = std::max(top, *error);
  auto rounded = [](double error) {
    std::string text;
    llvm::raw_string_ostream(text) << llvm::format("%.3g", error);
    return text;
  };

  Markup bars;
  size_t bins = errors.bins.size();
  for (auto [bin, error] : llvm::enumerate(errors.bins)) {
    if (!error)
      continue;
    double share = top > 0 ? std::min(*error / top, 1.0) : 1;
    int tall = std::max<int>(least, std::lround(share * height));
    size_t left = bin * width / bins, right = (bin + 1) * width / bins;
    uint64_t first = llvm::divideCeil(bin * errors.samples, bins),
             last = llvm::divideCeil((bin + 1) * errors.samples, bins) - 1;
    bars += markup("<rect class='differs' x='{}' y='{}' width='{}' "
                   "height='{}'><title>{}: {}</title></rect>",
                   left, height - tall, right - left - 1, tall,
                   first == last ? markup("sample {}", first)
                                 : markup("samples {} to {}", first, last),
                   rounded(*error));
  }
  return markup(
      "<figure class='map'><svg role='img' aria-label='Error by sample' "
      "width='{}' viewBox='0 0 {} {}'><path d='M0 {}h{}v1H0z'/>{}</svg>"
      "<figcaption>Samples 0 to {} from the left{}: {}.</figcaption></figure>",
      width, width, height + 1, height, width, bars, errors.samples - 1,
      top > 0 ? markup(", and errors up to {}", rounded(top)) : Markup(),
      describeErrors(errors));
}

} // namespace bittrue::html
