
//===------------------------------------------------------------*- C++ -*-===//
//
// Automatically generated file for High-level Synthesis (HLS).
//
//===----------------------------------------------------------------------===//
#include <algorithm>
#include <ap_axi_sdata.h>
#include <ap_fixed.h>
#include <ap_int.h>
#include <hls_math.h>
#include <hls_stream.h>
#include <math.h>
#include <stdint.h>
using namespace std;
void top(
  ap_int<7> v0[5],
  ap_int<12> v1[4]
) {	// L39
  l_B_x_outer: for (int x_outer = 0; x_outer < 2; x_outer++) {	// L472
    l_x_inner: for (int x_inner = 0; x_inner < 2; x_inner++) {	// L472
      int v4 = (x_inner + (x_outer * 2));	// L472
      ap_int<7> v5 = v0[v4];	// L11
      ap_int<7> v6 = v0[(v4 + 1)];	// L11
      int8_t v7 = v5;	// L472
      int8_t v8 = v6;	// L472
      int8_t v9 = v7 - v8;	// L11
      ap_int<12> v10 = v9;	// L472
      v1[v4] = v10;	// L472
    }
  }
}

