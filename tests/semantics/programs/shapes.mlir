// A change of shape keeps the cells in row-major order. The last result holds ranks, sizes, an offset and strides.
// CASE: {"inputs": [[[1, 2, 3], [4, 5, 6]], [[11, 12, 13], [14, 15, 16]]], "expected": {"ret0": [[1, 2], [3, 4], [5, 6]], "ret1": [[1, 2], [3, 4], [5, 6]], "ret2": [[0, 2, 1], [10, 5, 11]], "ret3": [13, 14], "ret4": [2, 3, 3, 1, 2, 3, 2]}}
func.func @f(%t: tensor<2x3xi8>, %m: memref<2x3xi8>)
    -> (tensor<3x2xi8>, tensor<3x2xi8>, tensor<2x3xi8>, tensor<2xi8>, tensor<7xindex>) {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %c2 = index.constant 2
  %c3 = index.constant 3
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xi8> into tensor<6xi8>
  %tall = tensor.expand_shape %flat [[0, 1]] output_shape [3, 2] : tensor<6xi8> into tensor<3x2xi8>
  %loose = tensor.cast %t : tensor<2x3xi8> to tensor<?x?xi8>
  %rank = tensor.rank %loose : tensor<?x?xi8>
  %columns = tensor.dim %loose, %c1 : tensor<?x?xi8>
  %shape = tensor.from_elements %c3, %c2 : tensor<2xindex>
  %reshaped = tensor.reshape %t(%shape) : (tensor<2x3xi8>, tensor<2xindex>) -> tensor<3x2xi8>

  %places = tensor.generate {
  ^bb0(%i: index, %j: index):
    %place = affine.apply affine_map<(i, j) -> (i * 10 + j)>(%i, %j)
    %cell = index.casts %place : index to i8
    tensor.yield %cell : i8
  } : tensor<2x2xi8>
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<2x3xi8>
  %framed = tensor.insert_slice %places into %copy[0, 0] [2, 2] [1, 2] : tensor<2x2xi8> into tensor<2x3xi8>

  %sizes = memref.alloca() : memref<2xindex>
  memref.store %c3, %sizes[%c0] : memref<2xindex>
  memref.store %c2, %sizes[%c1] : memref<2xindex>
  %aligned = memref.assume_alignment %m, 1 : memref<2x3xi8>
  %high = memref.reshape %aligned(%sizes) : (memref<2x3xi8>, memref<2xindex>) -> memref<3x2xi8>
  %far = memref.memory_space_cast %high : memref<3x2xi8> to memref<3x2xi8, 1>
  %left = memref.load %far[%c1, %c0] : memref<3x2xi8, 1>
  %right = memref.load %far[%c1, %c1] : memref<3x2xi8, 1>
  %lefts = tensor.splat %left : tensor<2xi8>
  %row = tensor.insert %right into %lefts[%c1] : tensor<2xi8>

  %deep = memref.expand_shape %m [[0, 1], [2]] output_shape [1, 2, 3] : memref<2x3xi8> into memref<1x2x3xi8>
  %depth = memref.rank %deep : memref<1x2x3xi8>
  %column = memref.subview %m[0, 1] [2, 1] [1, 2] : memref<2x3xi8> to memref<2x1xi8, strided<[3, 2], offset: 1>>
  %base, %offset, %size:2, %stride:2 = memref.extract_strided_metadata %column
      : memref<2x1xi8, strided<[3, 2], offset: 1>> -> memref<i8>, index, index, index, index, index
  %numbers = tensor.from_elements %rank, %columns, %depth, %offset, %size#0, %stride#0, %stride#1 : tensor<7xindex>
  return %tall, %reshaped, %framed, %row, %numbers
      : tensor<3x2xi8>, tensor<3x2xi8>, tensor<2x3xi8>, tensor<2xi8>, tensor<7xindex>
}
