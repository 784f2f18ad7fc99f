// One beat of an AXI4-Stream: its data and its side channels. The vendor's open
// headers lack this one, so it works on their types too.
#pragma once

#include <ap_int.h>

namespace bittrue_ap {

/// The bytes of `Type` on the bus.
template <class Type, class = void>
constexpr int busBytes = sizeof(Type);
template <class Type>
constexpr int busBytes<Type, decltype(void(Type::width))> =
    (Type::width + 7) / 8;

/// A channel of width zero is absent in hardware, and an unused bit here.
template <int Width>
using Channel = ap_uint<Width ? Width : 1>;

} // namespace bittrue_ap

namespace hls {

template <class Type, int UserWidth = 0, int IdWidth = 0, int DestWidth = 0>
struct axis {
  Type data;
  ap_uint<bittrue_ap::busBytes<Type>> keep;
  ap_uint<bittrue_ap::busBytes<Type>> strb;
  bittrue_ap::Channel<UserWidth> user;
  ap_uint<1> last;
  bittrue_ap::Channel<IdWidth> id;
  bittrue_ap::Channel<DestWidth> dest;
};

} // namespace hls

template <int Width, int UserWidth = 0, int IdWidth = 0, int DestWidth = 0>
using ap_axis = hls::axis<ap_int<Width>, UserWidth, IdWidth, DestWidth>;

template <int Width, int UserWidth = 0, int IdWidth = 0, int DestWidth = 0>
using ap_axiu = hls::axis<ap_uint<Width>, UserWidth, IdWidth, DestWidth>;
