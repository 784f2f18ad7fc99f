// `pixel > level` on two UInt(8). Allo picks the predicate from the signless
// type, so the JIT compares signed where the HLS C++ compares unsigned.
func.func @threshold(%pixels: memref<4xi8>, %level: i8) -> memref<4xi1>
    attributes {itypes = "uu", otypes = "u"} {
  %mask = memref.alloc() {name = "mask", unsigned} : memref<4xi1>
  affine.for %i = 0 to 4 {
    %pixel = affine.load %pixels[%i] {from = "pixels", unsigned} : memref<4xi8>
    %above = arith.cmpi sgt, %pixel, %level : i8
    affine.store %above, %mask[%i] {to = "mask"} : memref<4xi1>
  }
  return %mask : memref<4xi1>
}
