// Integers of any width, source-compatible with those of Vitis HLS. As there,
// this header brings the fixed-point types and `half` too.
//
// Every C-sim compiles these headers, so they keep their templates few and
// shallow. Template parameters have long names because HLS code often defines
// macros such as N and W.
//
// bittrue's own kernels define BITTRUE_AP_LEAN, which changes no arithmetic but
// spares them most of their compile. It leaves out what only users' code needs,
// the standard headers above all, and makes the conversion to native types a
// template, for which the compiler does not try each of its hundreds of
// built-in operators.
#pragma once

#include "bittrue/arithmetic.h"
#include "bittrue/comparison.h"
#include "bittrue/fixed.h"
#include "bittrue/integer.h"
#include "bittrue/update.h"

#ifndef BITTRUE_AP_LEAN
#include "bittrue/complex.h"
#include "bittrue/concatenation.h"
#include "bittrue/extras.h"
#include "bittrue/mixed.h"
#include "bittrue/streaming.h"
#include "hls_half.h"
#endif
