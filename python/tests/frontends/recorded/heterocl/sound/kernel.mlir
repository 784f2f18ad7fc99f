#map = affine_map<(d0, d1) -> (d0 + d1 * 2)>
module {
  func.func @top(%arg0: memref<5xi7>) -> memref<4xi12> attributes {itypes = "s", otypes = "s"} {
    %alloc = memref.alloc() {name = "B"} : memref<4xi12>
    affine.for %arg1 = 0 to 2 {
      affine.for %arg2 = 0 to 2 {
        %1 = affine.apply #map(%arg2, %arg1)
        %2 = affine.load %arg0[%1] {from = "A"} : memref<5xi7>
        %3 = affine.load %arg0[%1 + 1] {from = "A"} : memref<5xi7>
        %4 = arith.extsi %2 : i7 to i8
        %5 = arith.extsi %3 : i7 to i8
        %6 = arith.subi %4, %5 : i8
        %7 = arith.extsi %6 : i8 to i12
        affine.store %7, %alloc[%1] {to = "B"} : memref<4xi12>
      } {loop_name = "x.inner"}
    } {loop_name = "x.outer", op_name = "B"}
    %0 = allo.create_op_handle "B"
    return %alloc : memref<4xi12>
  }
}
