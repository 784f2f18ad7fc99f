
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
void take(
  ap_int<6> v0[1],
  int8_t *v1
) {	// L2
  ap_int<6> v2 = v0[0];	// L3
  int8_t v3 = v2;	// L4
  int8_t first;	// L5
  first = v3;	// L6
  v0[0] = 0;	// L12
  *v1 = first;	// L13
}

