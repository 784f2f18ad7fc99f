#include "interp/tosa/Vectors.h"

#include <algorithm>

#ifdef __x86_64__
#define BITTRUE_WIDEST                                                         \
  [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#else
#define BITTRUE_WIDEST
#endif

namespace bittrue::spec::vectors {
namespace widest {

BITTRUE_WIDEST static void addProducts(int32_t *sums, const int16_t *matrix,
                                       const int16_t *vector, int64_t rows,
                                       int64_t terms) {
  for (int64_t row = 0; row < rows; row += rowsAtOnce) {
    const int16_t *at = matrix + row * terms;
    int32_t a = 0, b = 0, c = 0, d = 0;
#pragma clang loop vectorize_width(16) interleave_count(2)
    for (int64_t term = 0; term < terms / termsAtOnce * termsAtOnce; ++term) {
      a += vector[term] * at[term];
      b += vector[term] * at[term + terms];
      c += vector[term] * at[term + 2 * terms];
      d += vector[term] * at[term + 3 * terms];
    }
    sums[row] += a;
    sums[row + 1] += b;
    sums[row + 2] += c;
    sums[row + 3] += d;
  }
}

BITTRUE_WIDEST static void addEachProduct(int32_t *sums, const int16_t *a,
                                          const int16_t *b, int64_t count) {
#pragma clang loop interleave_count(1)
  for (int64_t at = 0; at < count; ++at)
    sums[at] += a[at] * b[at];
}

BITTRUE_WIDEST static bool rescale(int8_t *__restrict to, const int32_t *from,
                                   const int64_t *multipliers,
                                   const int64_t *shifts, const int64_t *nudges,
                                   int64_t zero, int64_t count) {
  int64_t misfits = 0;
#pragma clang loop interleave_count(1)
  for (int64_t at = 0; at < count; ++at) {
    int64_t value = from[at], half = int64_t{1} << (shifts[at] - 1);
    int64_t round = half + (value >= 0 ? nudges[at] : -nudges[at]);
    int64_t result = ((value * static_cast<int32_t>(multipliers[at]) + round) >>
                      shifts[at]) +
                     zero;
    misfits |= (value < -half) | (value >= half) |
               (result != static_cast<int32_t>(result));
    to[at] = std::clamp<int64_t>(result, INT8_MIN, INT8_MAX);
  }
  return !misfits;
}

} // namespace widest

void addProducts(int32_t *sums, const int16_t *matrix, const int16_t *vector,
                 int64_t rows, int64_t terms) {
  widest::addProducts(sums, matrix, vector, rows, terms);
}

void addEachProduct(int32_t *sums, const int16_t *a, const int16_t *b,
                    int64_t count) {
  widest::addEachProduct(sums, a, b, count);
}

void centre(int16_t *to, const int8_t *from, int zero, int64_t count) {
  std::transform(from, from + count, to,
                 [=](int8_t value) { return value - zero; });
}

void clamp(int8_t *to, const int8_t *from, int8_t low, int8_t high,
           int64_t count) {
  std::transform(from, from + count, to,
                 [=](int8_t value) { return std::clamp(value, low, high); });
}

bool rescale(int8_t *to, const int32_t *from, const int64_t *multipliers,
             const int64_t *shifts, const int64_t *nudges, int64_t zero,
             int64_t count) {
  return widest::rescale(to, from, multipliers, shifts, nudges, zero, count);
}

} // namespace bittrue::spec::vectors

#undef BITTRUE_WIDEST
