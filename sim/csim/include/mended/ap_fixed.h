// Fixed-point numbers with the vendor's faults made optional.
#pragma once

#include "ap_int.h"
