// CASE: {"inputs": ["0x2B4", 5], "expected": [1, 11, "0x254", "0x2D4", 5]}
// CASE: {"inputs": ["0x801", 0], "expected": [0, 0, "0x801", "0x801", 0]}
func.func @f(%a: i12, %part: i4) -> (i1, i8, i12, i12, i4) {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %bit = allo.get_bit(%a : i12, %c2) -> i1
  %slice = allo.get_slice(%a : i12, %c7, %c4) -> i8
  %changed = allo.set_slice(%a : i12, %c7, %c4, %part : i4) -> i12
  %reversed = allo.bit_reverse(%a : i12)
  %pair = allo.struct_construct(%a, %part) : i12, i4 -> <i12, i4>
  %second = allo.struct_get %pair[1] : <i12, i4> -> i4
  return %bit, %slice, %changed, %reversed, %second : i1, i8, i12, i12, i4
}
