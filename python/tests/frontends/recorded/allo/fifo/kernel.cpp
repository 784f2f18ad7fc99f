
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
/// This is top function.
void stages(
  int8_t v0[3],
  int8_t v1[3]
) {	// L2
  #pragma HLS dataflow
  hls::stream< int8_t > B /* B[3] */;	// L3
  #pragma HLS stream variable=B depth=3
  l_S_i_0_i: for (int i = 0; i < 3; i++) {	// L4
    int8_t v4 = v0[i];	// L5
    int32_t v5 = v4;	// L6
    int32_t v6 = v5 ^ 5;	// L8
    int8_t v7 = v6;	// L9
    B.write(v7); // B[i] = v7;	// L10
  }
  l_C_j: for (int j = 0; j < 3; j++) {	// L13
    int8_t v9 = B.read(); // B[j];	// L14
    int32_t v10 = v9;	// L15
    int32_t v11 = v10 & 60;	// L17
    int8_t v12 = v11;	// L18
    v1[j] = v12;	// L19
  }
}

