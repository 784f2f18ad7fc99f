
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
void halve(
  ap_ufixed<8, 6> v0[2],
  ap_ufixed<8, 6> v1[2]
) {	// L2
  ap_ufixed<8, 6> v2 = 0;	// L7
  for (int v3 = 0; v3 < 2; v3++) {	// L9
    v1[v3] = v2;	// L9
  }
  l_S_i_0_i: for (int i = 0; i < 2; i++) {	// L10
    ap_ufixed<8, 6> v5 = v0[i];	// L11
    ap_ufixed<8, 6> v6 = v5 >> 1;	// L14
    v1[i] = v6;	// L15
  }
}

