module {
  func.func @first_0(%arg0: memref<3xi8>, %arg1: !allo.stream<i8, 1>) attributes {df.kernel, itypes = "s_", otypes = "", stypes = "_o"} {
    affine.for %arg2 = 0 to 3 {
      %0 = affine.load %arg0[-%arg2 + 2] {from = "a"} : memref<3xi8>
      allo.stream_put(%arg1, [], %0) : !allo.stream<i8, 1> contains i8
    } {loop_name = "i", op_name = "S_i_0"}
    return
  }
  func.func @last_0(%arg0: memref<3xi8>, %arg1: !allo.stream<i8, 1>) attributes {df.kernel, itypes = "s_", otypes = "", stypes = "_i"} {
    %c1_i32 = arith.constant 1 : i32
    affine.for %arg2 = 0 to 3 {
      %0 = allo.stream_get(%arg1, []) : !allo.stream<i8, 1> -> i8
      %1 = arith.extsi %0 : i8 to i32
      %2 = arith.xori %1, %c1_i32 : i32
      %3 = arith.trunci %2 : i32 to i8
      affine.store %3, %arg0[%arg2] {to = "b"} : memref<3xi8>
    } {loop_name = "i", op_name = "S_i_0"}
    return
  }
  func.func @relay(%arg0: memref<3xi8>, %arg1: memref<3xi8>) attributes {dataflow, itypes = "ss"} {
    %0 = allo.stream_construct() {name = "line"} : !allo.stream<i8, 1>
    call @first_0(%arg0, %0) : (memref<3xi8>, !allo.stream<i8, 1>) -> ()
    call @last_0(%arg1, %0) {last} : (memref<3xi8>, !allo.stream<i8, 1>) -> ()
    return
  }
}
