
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
void scale(
  ap_uint<5> v0[4],
  int8_t v1,
  int16_t v2[4]
) {	// L3
  for (int v3 = 0; v3 < 4; v3++) {	// L7
    v2[v3] = 0;	// L7
  }
  l_S_i_0_i_outer: for (int i_outer = 0; i_outer < 2; i_outer++) {	// L8
    l_i_inner: for (int i_inner = 0; i_inner < 2; i_inner++) {	// L9
      int v6 = (i_inner + (i_outer * 2));	// L10
      ap_uint<5> v7 = v0[v6];	// L11
      ap_int<13> v8 = v7;	// L12
      ap_int<13> v9 = v1;	// L13
      ap_int<13> v10 = v8 * v9;	// L14
      int16_t v11 = v10;	// L15
      v2[v6] = v11;	// L16
    }
  }
}

