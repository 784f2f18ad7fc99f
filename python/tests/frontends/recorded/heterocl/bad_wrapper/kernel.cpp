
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
  ap_int<63> v0[2],
  ap_int<63> v1[2]
) {	// L39
  l_B_x: for (int x = 0; x < 2; x++) {	// L472
    ap_int<63> v3 = v0[x];	// L21
    v1[x] = v3;	// L472
  }
}

