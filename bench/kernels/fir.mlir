// A fixed-point filter of 32 taps on 1024 samples.
func.func @fir(%x: memref<1055x!allo.Fixed<16, 12>>, %h: memref<32x!allo.Fixed<16, 12>>, %y: memref<1024x!allo.Fixed<16, 12>>) {
  %c0 = arith.constant 0 : i32
  %zero = allo.int_to_fixed(%c0) : i32 -> !allo.Fixed<28, 20>
  affine.for %i = 0 to 1024 {
    %total = affine.for %k = 0 to 32 iter_args(%sum = %zero) -> !allo.Fixed<28, 20> {
      %sample = affine.load %x[%i + %k] : memref<1055x!allo.Fixed<16, 12>>
      %weight = affine.load %h[%k] : memref<32x!allo.Fixed<16, 12>>
      %a = allo.fixed_to_fixed(%sample) : !allo.Fixed<16, 12> -> !allo.Fixed<28, 20>
      %b = allo.fixed_to_fixed(%weight) : !allo.Fixed<16, 12> -> !allo.Fixed<28, 20>
      %product = "allo.mul_fixed"(%a, %b) : (!allo.Fixed<28, 20>, !allo.Fixed<28, 20>) -> !allo.Fixed<28, 20>
      %next = "allo.add_fixed"(%sum, %product) : (!allo.Fixed<28, 20>, !allo.Fixed<28, 20>) -> !allo.Fixed<28, 20>
      affine.yield %next : !allo.Fixed<28, 20>
    }
    %out = allo.fixed_to_fixed(%total) : !allo.Fixed<28, 20> -> !allo.Fixed<16, 12>
    affine.store %out, %y[%i] : memref<1024x!allo.Fixed<16, 12>>
  }
  return
}
