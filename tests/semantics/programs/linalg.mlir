// CASE: {"inputs": [[[1, -2], [3, 4]], [[5, 6], [7, -8]]], "expected": [[[-9, 22], [43, -14]], [13, 29], [0, 13, 29], [[1, -1], [3, 5]]]}
// CASE: {"inputs": [[[-128, -128], [0, 0]], [[-128, 1], [-128, 1]]], "expected": [[[-32768, -256], [0, 0]], [32512, 0], [0, 32512, 0], [[-128, -127], [0, 1]]]}
#same = affine_map<(i, j) -> (i, j)>
func.func @f(%a: tensor<2x2xi8>, %b: tensor<2x2xi8>)
    -> (tensor<2x2xi16>, tensor<2xi16>, tensor<3xi16>, tensor<2x2xi8>) {
  %zero = arith.constant 0 : i16
  %empty = tensor.empty() : tensor<2x2xi16>
  %zeros = linalg.fill ins(%zero : i16) outs(%empty : tensor<2x2xi16>) -> tensor<2x2xi16>
  %product = linalg.matmul ins(%a, %b : tensor<2x2xi8>, tensor<2x2xi8>) outs(%zeros : tensor<2x2xi16>) -> tensor<2x2xi16>
  %row = tensor.extract_slice %zeros[0, 0] [1, 2] [1, 1] : tensor<2x2xi16> to tensor<2xi16>
  %sums = linalg.reduce { arith.addi } ins(%product : tensor<2x2xi16>) outs(%row : tensor<2xi16>) dimensions = [1]
  %padded = tensor.pad %sums low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : i16
  } : tensor<2xi16> to tensor<3xi16>
  %raised = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]}
      outs(%a : tensor<2x2xi8>) {
  ^bb0(%cell: i8):
    %j = linalg.index 1 : index
    %step = arith.index_cast %j : index to i8
    %sum = arith.addi %cell, %step : i8
    linalg.yield %sum : i8
  } -> tensor<2x2xi8>
  return %product, %sums, %padded, %raised : tensor<2x2xi16>, tensor<2xi16>, tensor<3xi16>, tensor<2x2xi8>
}
