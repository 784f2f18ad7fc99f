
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
void twice(
  ap_int<128> v0[2],
  ap_int<128> v1[2]
) {	// L2
  for (int v2 = 0; v2 < 2; v2++) {	// L9
    v1[v2] = 0;	// L9
  }
  l_S_i_0_i: for (int i = 0; i < 2; i++) {	// L10
    ap_int<128> v4 = v0[i];	// L11
    ap_int<129> v5 = v4;	// L13
    ap_int<129> v6 = v5 + v5;	// L15
    ap_int<128> v7 = v6;	// L16
    v1[i] = v7;	// L17
  }
}

