#include "sim/csim/host/Carriers.h"

#include "sim/csim/include/bittrue/quantize.h"

#include <bit>
#include <charconv>
#include <vector>

namespace csim::host {

static std::vector<Carrier> carriers;
static std::vector<CarrierUse> uses;

void setCarriers(std::string_view digits) {
  carriers.resize(digits.size() / 2 / sizeof(Carrier));
  uses.resize(carriers.size());
  for (const char *next = digits.data();
       std::byte &byte : std::as_writable_bytes(std::span(carriers)))
    next =
        std::from_chars(next, next + 2, reinterpret_cast<uint8_t &>(byte), 16)
            .ptr;
}

std::span<const CarrierUse> carrierUses() { return uses; }

} // namespace csim::host

long long csim_refit(int slot, long long bits, int isShifted) {
  using namespace bittrue_ap;
  const auto &[format, dropped] = csim::host::carriers[slot];
  const csim::Element &element = format.element;
  auto rounding = isShifted ? AP_TRN : ap_q_mode(format.rounding);
  long long steps = Target{63, true, rounding, AP_WRAP, 0}.fit(bits, -dropped);
  csim::CarrierUse &use = csim::host::uses[slot];
  long long exact = shifted(steps, dropped);
  use.low = std::min<int64_t>(use.low, exact);
  use.high = std::max<int64_t>(use.high, exact);
  ++use.byLength[std::bit_width(magnitudeOf(bits))];
  auto wrap = [&](long long number) {
    return element.isSigned ? wrapped<long long>(number, element.width)
                            : number & ((1LL << element.width) - 1);
  };
  if (wrap(steps) == steps && format.overflow != AP_SAT_SYM)
    return exact;
  Target target{element.width, element.isSigned != 0, rounding,
                isShifted ? AP_WRAP : ap_o_mode(format.overflow),
                isShifted ? 0 : format.saturated};
  long long fitted = wrap(target.fit(bits, -dropped));
  use.overflows += fitted != steps;
  return shifted(fitted, dropped);
}

int csim_dropped(int slot) { return csim::host::carriers[slot].dropped; }

void csim_slice(int slot) { csim::host::uses[slot].isSliced = true; }
