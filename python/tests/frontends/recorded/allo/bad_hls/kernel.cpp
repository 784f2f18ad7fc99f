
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
void shrink(
  float v0[2]
) {	// L2
  l_S_i_0_i: for (int i = 0; i < 2; i++) {	// L3
    float v2 = v0[i];	// L4
    float v3 = v2 * (float)0.000000;	// L7
    v0[i] = v3;	// L8
  }
}

