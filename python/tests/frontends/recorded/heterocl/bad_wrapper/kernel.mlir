module {
  func.func @top(%arg0: memref<2xi63>) -> memref<2xi63> attributes {itypes = "s", otypes = "s"} {
    %alloc = memref.alloc() {name = "B"} : memref<2xi63>
    affine.for %arg1 = 0 to 2 {
      %0 = affine.load %arg0[%arg1] {from = "A"} : memref<2xi63>
      affine.store %0, %alloc[%arg1] {to = "B"} : memref<2xi63>
    } {loop_name = "x", op_name = "B"}
    return %alloc : memref<2xi63>
  }
}
