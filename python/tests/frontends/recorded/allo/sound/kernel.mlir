#map = affine_map<(d0, d1) -> (d0 + d1 * 2)>
module {
  func.func @scale(%arg0: memref<4xi5>, %arg1: i8) -> memref<4xi16> attributes {itypes = "us", otypes = "s"} {
    %c0_i32 = arith.constant 0 : i32
    %0 = arith.trunci %c0_i32 : i32 to i16
    %alloc = memref.alloc() {name = "B"} : memref<4xi16>
    linalg.fill ins(%0 : i16) outs(%alloc : memref<4xi16>)
    affine.for %arg2 = 0 to 2 {
      affine.for %arg3 = 0 to 2 {
        %2 = affine.apply #map(%arg3, %arg2)
        %3 = affine.load %arg0[%2] {from = "A", unsigned} : memref<4xi5>
        %4 = arith.extui %3 : i5 to i13
        %5 = arith.extsi %arg1 : i8 to i13
        %6 = arith.muli %4, %5 : i13
        %7 = arith.extsi %6 : i13 to i16
        affine.store %7, %alloc[%2] {to = "B"} : memref<4xi16>
      } {loop_name = "i.inner"}
    } {loop_name = "i.outer", op_name = "S_i_0"}
    %1 = allo.create_op_handle "S_i_0"
    return %alloc : memref<4xi16>
  }
}
