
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
#include <hls_vector.h>
#include <math.h>
#include <stdint.h>
using namespace std;
void first_0(
  int8_t v0[3],
  hls::stream< int8_t >& v1
) {	// L2
  l_S_i_0_i: for (int i = 0; i < 3; i++) {	// L3
    int8_t v3 = v0[((-i) + 2)];	// L4
    v1.write(v3);	// L5
  }
}

void last_0(
  int8_t v4[3],
  hls::stream< int8_t >& v5
) {	// L9
  l_S_i_0_i1: for (int i1 = 0; i1 < 3; i1++) {	// L11
    int8_t v7 = v5.read();	// L12
    int32_t v8 = v7;	// L13
    int32_t v9 = v8 ^ 1;	// L14
    int8_t v10 = v9;	// L15
    v4[i1] = v10;	// L16
  }
}

/// This is top function.
void relay(
  int8_t v11[3],
  int8_t v12[3]
) {	// L20
  #pragma HLS dataflow
  hls::stream< int8_t > v13;
  #pragma HLS stream variable=v13 depth=1	// L21
  first_0(v11, v13);	// L22
  last_0(v12, v13);	// L23
}

