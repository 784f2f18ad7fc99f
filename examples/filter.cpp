// The kernel of filter.mlir as HLS C++, with the headers and in the manner of
// Allo's emitter. `// L12` names the line of the IR that a statement came from.
#include <algorithm>
#include <ap_axi_sdata.h>
#include <ap_fixed.h>
#include <ap_int.h>
#include <hls_math.h>
#include <hls_stream.h>
#include <math.h>
#include <stdint.h>
using namespace std;

void filter(uint8_t v0[19], ap_int<5> v1[4], uint8_t v2[16]) { // L4
  for (int i = 0; i < 16; i++) {                               // L10
    int16_t acc;                                               // L11
    acc = 4;                                                   // L12
    for (int k = 0; k < 4; k++) {                              // L13
      uint8_t v3 = v0[i + k];                                  // L14
      ap_int<5> v4 = v1[k];                                    // L15
      int16_t v5 = v3;                                         // L16
      int16_t v6 = v4;                                         // L17
      int16_t v7 = v5 * v6;                                    // L18
      int16_t v8 = acc;                                        // L19
      int16_t v9 = v8 + v7;                                    // L20
      acc = v9;                                                // L21
    }
    int16_t v10 = acc;                    // L23
    int16_t v11 = v10 >> 3;               // L24
    int16_t v12 = max(v11, int16_t(0));   // L25
    int16_t v13 = min(v12, int16_t(255)); // L26
    uint8_t v14 = v13;                    // L27
    v2[i] = v14;                          // L28
  }
}
