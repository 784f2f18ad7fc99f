// Views share cells; globals start afresh in each trial.
// CASE: {"inputs": [[[1, 2, 3], [4, 5, 6]], 1], "expected": {"ret0": [[1, 4], [2, 50], [3, 6]], "ret1": 45, "ret2": [1, 2], "arg0": [[1, 2, 3], [4, 50, 6]]}}
// CASE: {"inputs": [[[1, 2, 3], [4, 5, 6]], 0], "expected": {"ret0": [[1, 4], [20, 5], [3, 6]], "ret1": 42, "ret2": [1, 20], "arg0": [[1, 20, 3], [4, 5, 6]]}}
memref.global "private" @total : memref<i65> = dense<40>
func.func @f(%m: memref<2x3xi65>, %which: i1) -> (memref<3x2xi65>, i65, memref<2xi65>) {
  %i = arith.index_castui %which : i1 to index
  %ten = arith.constant 10 : i65
  %column = memref.subview %m[0, 1] [2, 1] [1, 1] : memref<2x3xi65> to memref<2xi65, strided<[3], offset: 1>>
  %old = memref.load %column[%i] : memref<2xi65, strided<[3], offset: 1>>
  %new = arith.muli %old, %ten : i65
  memref.store %new, %column[%i] : memref<2xi65, strided<[3], offset: 1>>

  %turned = memref.transpose %m (a, b) -> (b, a) : memref<2x3xi65> to memref<3x2xi65, strided<[1, 3]>>
  %copy = memref.alloc() : memref<3x2xi65>
  memref.copy %turned, %copy : memref<3x2xi65, strided<[1, 3]>> to memref<3x2xi65>

  %total = memref.get_global @total : memref<i65>
  %before = memref.load %total[] : memref<i65>
  %sum = arith.addi %before, %old : i65
  memref.store %sum, %total[] : memref<i65>
  %after = memref.load %total[] : memref<i65>

  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x3xi65> into memref<6xi65>
  %long = memref.alloc() : memref<6xi65>
  memref.copy %flat, %long : memref<6xi65> to memref<6xi65>
  %longer = memref.realloc %long : memref<6xi65> to memref<8xi65>
  %short = memref.reinterpret_cast %longer to offset: [0], sizes: [2], strides: [1] : memref<8xi65> to memref<2xi65>
  return %copy, %after, %short : memref<3x2xi65>, i65, memref<2xi65>
}
