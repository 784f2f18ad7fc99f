// Schedule ops and prefetches change no value.
// CASE: {"inputs": [[[1, 2], [3, 4]], [[0, 0], [0, 0]]], "expected": {"arg0": [[1, 2], [3, 4]], "arg1": [[1, 9], [4, 16]]}}
!m = memref<2x2xi8>
allo.customization @fast(%loop: !allo.LoopHandle) {
  allo.pipeline(%loop, 1)
  allo.end
}
func.func @square(%x: i8) -> i8 {
  %y = arith.muli %x, %x : i8
  func.return %y : i8
}
func.func @f(%a: !m, %b: !m) {
  %squares = memref.alloc() : !m
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 2 {
      affine.prefetch %a[%i, %j], read, locality<3>, data : !m
      memref.prefetch %squares[%i, %j], write, locality<0>, data : !m
      %x = affine.load %a[%i, %j] : !m
      %y = func.call @square(%x) : (i8) -> i8
      affine.store %y, %squares[%j, %i] : !m
    } {loop_name = "j"}
  } {loop_name = "i", op_name = "first"}
  affine.for %k = 0 to 2 {
    affine.for %l = 0 to 2 {
      %y = affine.load %squares[%k, %l] : !m
      affine.store %y, %b[%k, %l] : !m
    } {loop_name = "l"}
  } {loop_name = "k", op_name = "second"}

  %first = allo.create_op_handle "first"
  %second = allo.create_op_handle "second"
  %i = allo.create_loop_handle %first, "i"
  %j = allo.create_loop_handle %first, "j"
  %k = allo.create_loop_handle %second, "k"
  %l = allo.create_loop_handle %second, "l"
  %io, %ii, %jo, %ji = allo.tile(%i, %j, 2, 2)
  allo.reorder(%jo, %ii)
  %fused = allo.fuse(%io, %jo)
  allo.parallel(%fused)
  allo.unroll(%ji)
  %unfolded = allo.unfold(%ii, 2)
  %ko, %ki = allo.split(%k, 2)
  allo.bind(%ko, BlockIdxX)
  allo.apply @fast(%ki) : (!allo.LoopHandle) -> ()
  allo.compute_at(%first, %second, %l)
  allo.outline(%first, %second)
  allo.clone(@square, %first)

  %window = allo.reuse_at(%a : !m, %j) -> memref<1xi8>
  %line = allo.buffer_at(%b : !m, %ki) -> memref<2xi8>
  %moved = allo.to(%a : !m, %unfolded) -> !m
  %flat = allo.reshape %squares : !m to memref<4xi8>
  %turned = allo.reform(%b : !m) {layout = affine_map<(i, j) -> (j, i)>} -> !m
  allo.partition(%line : memref<2xi8>, CyclicPartition, 1, 2)
  allo.replace(%squares : !m, %b : !m)
  allo.inter_kernel_to(%squares : !m, %second, 2)
  allo.host_xcel_to(%a : !m, FPGADevice)
  return
}
