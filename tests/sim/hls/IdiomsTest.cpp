// What HLS emitters and testbenches write must compile unedited.

#include "Build.h"
#include "sim/Installation.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

#include <fstream>
#include <gtest/gtest.h>

namespace bittrue {
namespace {

constexpr const char *idioms = R"(
#define N 4
#define W 8
#define T int
#include <ap_axi_sdata.h>
#include <ap_fixed.h>
#include <hls_math.h>
#include <hls_stream.h>
#include <hls_vector.h>
#include <algorithm>
#include <math.h>
using namespace std;

const ap_fixed<8, 4> table[] = {1.5, -2, 0.1f};
enum { Limit = 3 };
struct Pixel : ap_uint<8> {};

void top(ap_int<7> a[N], ap_uint<70> b, ap_fixed<9, 3> *out, half h, volatile ap_int<7> *port,
         hls::stream<hls::vector<ap_int<7>, N>> &in, Pixel pixel) {
  for (ap_uint<3> i = 0, j = 1; i < Limit; i++, j += 2)
    a[i] = *(a + j) + table[i] * pixel;
  ap_int<7> chosen = b ? (ap_int<7>)b : max(a[0], min(a[1], a[2]));
  *port = *port + chosen;
  int native = 1 << chosen;
  native += chosen;
  switch (chosen) { case 1: native = *out; }
  bool both = (b[3] && chosen) || !*out;
  float real = chosen;
  real = *out;
  *out = real * chosen + both;
  union { ap_int<32> from; float to; } cast;
  cast.from = native;
  union { half from; uint16_t to; } bits;
  bits.from = both ? (half)exp(h) : max(-h, (half)(1.0 / hls::sqrt(h) * h));
  b(chosen, 0) = bits.to;
  b[chosen] = a[0][1];
  h = b;
  chosen = h;
  *out = h;
  h = *out;
  uint8_t slice = b(7, 0);
  a[0] = in.read()[slice] / cast.to;
  a[1] = b.reverse();
  a[2] = abs(native) + hls::abs(chosen);
  *out = hls::tanh(*out);
}
)";

TEST(HlsIdioms, CompileWithoutWarnings) {
  llvm::SmallString<128> source;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("idioms", "cpp", source));
  llvm::FileRemover remover(source);
  std::ofstream(source.c_str()) << idioms;
  for (const char *standard : {"-std=c++17", "-std=c++20"})
    EXPECT_TRUE(
        buildOn(bundledHlsInclude(), {standard, "-Wall", "-Wextra", "-Werror",
                                      "-fsyntax-only", source}))
        << standard;
}

} // namespace
} // namespace bittrue
