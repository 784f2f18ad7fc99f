// Fixed-point numbers, source-compatible with those of Vitis HLS.
#pragma once

#include "ap_int.h"
