// The loops of an int8 network that take most of its time, on plain arrays and
// with the widest vectors that the processor has. The operators use them only
// where they have shown that no REQUIRE can fail.
#pragma once

#include <cstdint>

namespace bittrue::spec::vectors {

/// `terms` is a multiple of the first, and `rows` of the second.
constexpr int64_t termsAtOnce = 32, rowsAtOnce = 4;

/// sums[row] += matrix[row] . vector.
void addProducts(int32_t *sums, const int16_t *matrix, const int16_t *vector,
                 int64_t rows, int64_t terms);
/// sums[i] += a[i] * b[i].
void addEachProduct(int32_t *sums, const int16_t *a, const int16_t *b,
                    int64_t count);

/// to[i] = from[i] - zero.
void centre(int16_t *to, const int8_t *from, int zero, int64_t count);
void clamp(int8_t *to, const int8_t *from, int8_t low, int8_t high,
           int64_t count);

/// apply_scale_32 with a multiplier and a shift for each value, then the zero
/// point and saturation. `nudges` are the further 2^30 of double rounding, or
/// 0. False if a value does not fit its shift or its sum, and the results are
/// then of no use.
bool rescale(int8_t *to, const int32_t *from, const int64_t *multipliers,
             const int64_t *shifts, const int64_t *nudges, int64_t zero,
             int64_t count);

} // namespace bittrue::spec::vectors
