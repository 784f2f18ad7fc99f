// The consumer is called first, and the FIFO is shorter than the data.
// CASE: {"inputs": [[1, 2, 3, 4], [0, 0, 0, 0]], "expected": {"arg1": [1, 3, 6, 10]}}
!fifo = !allo.stream<i8, 1>
func.func @consume(%out: memref<4xi8>, %fifo: !fifo) {
  %zero = arith.constant 0 : i8
  %last = affine.for %i = 0 to 4 iter_args(%sum = %zero) -> i8 {
    %item = allo.stream_get(%fifo, []) : !fifo -> i8
    %next = arith.addi %sum, %item : i8
    affine.store %next, %out[%i] : memref<4xi8>
    affine.yield %next : i8
  }
  return
}
func.func @produce(%in: memref<4xi8>, %fifo: !fifo) {
  affine.for %i = 0 to 4 {
    %item = affine.load %in[%i] : memref<4xi8>
    allo.stream_put(%fifo, [], %item) : !fifo contains i8
  }
  return
}
func.func @f(%in: memref<4xi8>, %out: memref<4xi8>) attributes {dataflow} {
  %fifo = allo.stream_construct() : !fifo
  call @consume(%out, %fifo) : (memref<4xi8>, !fifo) -> ()
  call @produce(%in, %fifo) : (memref<4xi8>, !fifo) -> ()
  return
}
