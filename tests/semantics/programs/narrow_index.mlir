// The data layout makes index 32 bits wide, in arithmetic, casts and constants.
// CASE: {"inputs": [65536, 4294967297], "expected": [32, 0, 65536, 32768, 1, 1, 1, 196614]}
// CASE: {"inputs": [-2, 2147483648], "expected": [32, 4, 4294967294, 2147483647, -2147483648, 0, 1, 0]}
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  func.func @f(%a: index, %b: i64) -> (index, i64, i64, index, index, i1, i64, index) {
    %bits = index.sizeof
    %square = arith.muli %a, %a : index
    %signed = arith.index_cast %square : index to i64
    %unsigned = index.castu %a : index to i64
    %two = index.constant 2
    %half = index.divu %a, %two
    %cut = arith.index_castui %b : i64 to index
    %less = index.cmp slt(%cut, %two)
    %zero = arith.constant 0 : index
    %positive = arith.cmpi sgt, %cut, %zero : index
    %both = arith.andi %less, %positive : i1
    %wrapped = arith.constant 4294967297 : index
    %one = arith.index_cast %wrapped : index to i64
    %sum = affine.for %i = 0 to 6 step 2 iter_args(%total = %zero) -> index {
      %term = arith.addi %a, %i : index
      %next = arith.addi %total, %term : index
      affine.yield %next : index
    }
    return %bits, %signed, %unsigned, %half, %cut, %both, %one, %sum
        : index, i64, i64, index, index, i1, i64, index
  }
}
