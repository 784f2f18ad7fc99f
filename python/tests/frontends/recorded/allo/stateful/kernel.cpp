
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
void total(
  int8_t v0,
  int16_t *v1
) {	// L3
  static int16_t __stateful_total_so_far_1 = {0};	// L2
  // placeholder for const int16_t __stateful_total_so_far_1	// L4
  int16_t v3 = __stateful_total_so_far_1;	// L5
  ap_int<17> v4 = v3;	// L6
  ap_int<17> v5 = v0;	// L7
  ap_int<17> v6 = v4 + v5;	// L8
  int16_t v7 = v6;	// L9
  __stateful_total_so_far_1 = v7;	// L10
  *v1 = __stateful_total_so_far_1;	// L11
}

