// One call of compiled code: tensors into buffers, and buffers back to tensors.
#pragma once

#include "data/Outcome.h"

#include <chrono>

namespace bittrue {

/// Each frame holds the ports in order: a buffer as its descriptor, a scalar in
/// `frameWords` words. Unless `keepsState`, the globals are reset first.
using EntryFunction = void (*)(const int64_t *arguments, int64_t *results,
                               int64_t keepsState);

constexpr unsigned frameWords(unsigned width) { return (width + 63) / 64; }

/// Where the code expects the elements of an argument. What is `dynamicSize` it
/// reads from the descriptor.
struct ArgumentLayout {
  int64_t offset = 0;
  Shape strides = {};
};

struct Callee {
  EntryFunction entry = nullptr;
  Signature signature;
  std::vector<ArgumentLayout> layouts;
};

/// Frees all that the code allocated, and adds its running time to `elapsed`. A
/// trial that does not fit the signature is a Refusal.
llvm::Expected<Outcome> callOnce(const Callee &callee, const Trial &trial,
                                 std::chrono::nanoseconds *elapsed = nullptr,
                                 bool keepsState = false);

} // namespace bittrue
