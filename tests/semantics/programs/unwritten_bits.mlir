// No result depends on the unwritten cells that it is made from.
// CASE: {"inputs": [1, 90, 1], "expected": [-16, 90, 90, 0, 0, 1]}
// CASE: {"inputs": [6, -3, 0], "expected": [12, -3, -3, 0, 0, 6]}
func.func @f(%x: i5, %y: i8, %z: i100) -> (i5, i8, i8, i8, i1, i5) {
  // Bit by bit, as Allo lowers bit_reverse.
  %reversed = memref.alloca() : memref<i5>
  %one = arith.constant 1 : i5
  %four = arith.constant 4 : i5
  %all = arith.constant -1 : i5
  affine.for %i = 0 to 5 {
    %from = arith.index_cast %i : index to i5
    %to = arith.subi %four, %from : i5
    %moved = arith.shrui %x, %from : i5
    %bit = arith.trunci %moved : i5 to i1
    %old = affine.load %reversed[] : memref<i5>
    %mask = arith.shli %one, %to : i5
    %others = arith.xori %mask, %all : i5
    %set = arith.ori %old, %mask : i5
    %cleared = arith.andi %old, %others : i5
    %new = arith.select %bit, %set, %cleared : i5
    affine.store %new, %reversed[] : memref<i5>
  }
  %r0 = affine.load %reversed[] : memref<i5>

  // The low half is set by shifts, as Allo lowers set_slice, and is read back.
  %word = memref.alloc() : memref<i16>
  %eight = arith.constant 8 : i16
  %junk = affine.load %word[] : memref<i16>
  %high = arith.shrsi %junk, %eight : i16
  %kept = arith.shli %high, %eight : i16
  %low = arith.extui %y : i8 to i16
  %both = arith.ori %kept, %low : i16
  affine.store %both, %word[] : memref<i16>
  %again = affine.load %word[] : memref<i16>
  %r1 = arith.trunci %again : i16 to i8

  // Zeros above an unwritten byte take no carry from it.
  %byte = memref.alloca() : memref<i8>
  %unset = affine.load %byte[] : memref<i8>
  %padded = arith.extui %unset : i8 to i16
  %raised = arith.shli %low, %eight : i16
  %sum = arith.addi %padded, %raised : i16
  %top = arith.shrui %sum, %eight : i16
  %r2 = arith.trunci %top : i16 to i8

  %zero = arith.constant 0 : i8
  %some = arith.addi %unset, %y : i8
  %r3 = arith.muli %some, %zero : i8

  %real = memref.alloc() : memref<f32>
  %any = affine.load %real[] : memref<f32>
  %square = arith.mulf %any, %any : f32
  %above = arith.cmpf ogt, %square, %any : f32
  %false = arith.constant false
  %r4 = arith.andi %above, %false : i1

  %long = memref.alloca() : memref<i100>
  %ninety = arith.constant 90 : i100
  %stale = affine.load %long[] : memref<i100>
  %mixed = arith.xori %stale, %z : i100
  %up = arith.shli %mixed, %ninety : i100
  %wide = arith.extsi %up : i100 to i200
  %seventy = arith.constant 70 : i200
  %down = arith.shrui %wide, %seventy : i200
  %none = arith.trunci %down : i200 to i5
  %r5 = arith.ori %none, %x : i5
  return %r0, %r1, %r2, %r3, %r4, %r5 : i5, i8, i8, i8, i1, i5
}
