// Ops on indices. The unsigned ones read a negative index as 2^64 more.
// CASE: {"inputs": [-23, 5], "expected": [[-18, -28, -115, -4, -3, 3, 3689348814741910319, 5, -23, -23, 5, 1, -19, -20], [-184, -3, 2305843009213693949], [3689348814741910318, -3, -4, 3689348814741910319, -5, -23, 5], 14]}
// CASE: {"inputs": [29, -6], "expected": [[23, 35, -174, -4, 5, 29, 1, 29, -6, -6, 29, 24, -1, -25], [232, 3, 3], [0, 5, -4, 1, -5, -6, 29], 29]}
// CASE: {"inputs": [45, 7], "expected": [[52, 38, 315, 6, 3, 3, 7, 45, 7, 45, 7, 5, 47, 42], [360, 5, 5], [6, 3, 7, 7, 6, 7, 7], 45]}
func.func @f(%a: index, %b: index) -> (tensor<14xindex>, tensor<3xindex>, tensor<7xindex>, index) {
  %add = index.add %a, %b
  %sub = index.sub %a, %b
  %mul = index.mul %a, %b
  %divs = index.divs %a, %b
  %rems = index.rems %a, %b
  %remu = index.remu %a, %b
  %ceildivu = index.ceildivu %a, %b
  %maxs = index.maxs %a, %b
  %mins = index.mins %a, %b
  %maxu = index.maxu %a, %b
  %minu = index.minu %a, %b
  %and = index.and %a, %b
  %or = index.or %a, %b
  %xor = index.xor %a, %b
  %binary = tensor.from_elements %add, %sub, %mul, %divs, %rems, %remu, %ceildivu, %maxs, %mins, %maxu, %minu, %and, %or, %xor
      : tensor<14xindex>

  %three = index.constant 3
  %shl = index.shl %a, %three
  %shrs = index.shrs %a, %three
  %shru = index.shru %a, %three
  %shifts = tensor.from_elements %shl, %shrs, %shru : tensor<3xindex>

  %divui = arith.divui %a, %b : index
  %remsi = arith.remsi %a, %b : index
  %ceildivsi = arith.ceildivsi %a, %b : index
  %ceildivui = arith.ceildivui %a, %b : index
  %floordivsi = arith.floordivsi %a, %b : index
  %minsi = arith.minsi %a, %b : index
  %minui = arith.minui %a, %b : index
  %arith = tensor.from_elements %divui, %remsi, %ceildivsi, %ceildivui, %floordivsi, %minsi, %minui : tensor<7xindex>

  %largest = affine.max affine_map<(a, b) -> (a, b + 9, b * -2)>(%a, %b)
  return %binary, %shifts, %arith, %largest : tensor<14xindex>, tensor<3xindex>, tensor<7xindex>, index
}
