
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
void accumulate(
  int8_t v0[2][2],
  int8_t v1[2][2]
) {	// L2
  l_S_i_j_0_i: for (int i = 0; i < 2; i++) {	// L3
    int8_t v3[2];	// L4
    l_j_init: for (int j_init = 0; j_init < 2; j_init++) {	// L6
    #pragma HLS pipeline II=1
      v3[j_init] = 0;	// L7
    }
    l_j: for (int j = 0; j < 2; j++) {	// L9
      int8_t v6 = v0[i][j];	// L10
      int8_t v7 = v3[j];	// L11
      ap_int<9> v8 = v7;	// L12
      ap_int<9> v9 = v6;	// L13
      ap_int<9> v10 = v8 + v9;	// L14
      int8_t v11 = v10;	// L15
      v3[j] = v11;	// L16
    }
    l_j_back: for (int j_back = 0; j_back < 2; j_back++) {	// L18
    #pragma HLS pipeline II=1
      int8_t v13 = v3[j_back];	// L19
      v1[i][j_back] = v13;	// L20
    }
  }
}

