// The bundled types with the vendor's faults made optional, as bittrue/faults.h
// describes. A check reruns a mismatch on this folder to find its cause.
#pragma once

#define BITTRUE_AP_MENDED
#include "../ap_int.h"
