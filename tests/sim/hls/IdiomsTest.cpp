// What HLS emitters and testbenches write must compile unedited.

#include "Build.h"
#include "support/Installation.h"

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
  union { int32_t from; float to; } cast;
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

/// Includes nothing but ap_int.h, and counts on what the vendor's brings along.
constexpr const char *broughtAlong = R"(
#include <ap_int.h>
static_assert(sizeof(exp(1.0f)) == sizeof(float) && sizeof(abs(1.5)) == sizeof(double));
std::complex<ap_fixed<8, 4, SC_RND>> point(1, 2);
ap_int<3>::RType<4, false>::mult product;

int top(const char *text, ap_biguint<AP_MAX(8, 9)> number) {
  std::istringstream in(text);
  std::string word;
  assert(in >> word);
  std::cout << std::setw(4) << number << std::endl;
  point *= point;
  return std::numeric_limits<int>::max() - strlen(text) - std::atoi(text) + fegetround();
}
)";

void expectNoWarnings(const char *text) {
  llvm::SmallString<128> source;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("idioms", "cpp", source));
  llvm::FileRemover remover(source);
  std::ofstream(source.c_str()) << text;
  std::string bundled = bundledHlsInclude(), mended = bundled + "/mended";
  for (auto [standard, first] : {std::pair("-std=c++17", bundled),
                                 {"-std=c++20", bundled},
                                 {"-std=c++20", mended}})
    EXPECT_TRUE(buildOn(first, {"-I", bundled, standard, "-Wall", "-Wextra",
                                "-Werror", "-fsyntax-only", source}))
        << standard << " on " << first;
}

TEST(HlsIdioms, CompileWithoutWarnings) { expectNoWarnings(idioms); }

TEST(HlsIdioms, NeedNoStandardHeaderThatTheVendorsBring) {
  expectNoWarnings(broughtAlong);
}

} // namespace
} // namespace bittrue
