// fir.mlir on the raw bits, for tools that lack the fixed-point types.
func.func @fir(%x: memref<1055xi16>, %h: memref<32xi16>, %y: memref<1024xi16>) {
  %zero = arith.constant 0 : i28
  %c8 = arith.constant 8 : i28
  %c20 = arith.constant 20 : i48
  affine.for %i = 0 to 1024 {
    %total = affine.for %k = 0 to 32 iter_args(%sum = %zero) -> i28 {
      %sample = affine.load %x[%i + %k] : memref<1055xi16>
      %weight = affine.load %h[%k] : memref<32xi16>
      %sample28 = arith.extsi %sample : i16 to i28
      %weight28 = arith.extsi %weight : i16 to i28
      %a = arith.shli %sample28, %c8 : i28
      %b = arith.shli %weight28, %c8 : i28
      %a48 = arith.extsi %a : i28 to i48
      %b48 = arith.extsi %b : i28 to i48
      %exact = arith.muli %a48, %b48 : i48
      %scaled = arith.shrsi %exact, %c20 : i48
      %product = arith.trunci %scaled : i48 to i28
      %next = arith.addi %sum, %product : i28
      affine.yield %next : i28
    }
    %floored = arith.shrsi %total, %c8 : i28
    %out = arith.trunci %floored : i28 to i16
    affine.store %out, %y[%i] : memref<1024xi16>
  }
  return
}
