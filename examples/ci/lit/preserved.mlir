// The engines agree, and the passes change no result.
// RUN: bittrue check "%s" --pipeline canonicalize,cse

func.func @double(%a: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %same = arith.addi %a, %zero : i8
  %twice = arith.addi %same, %a : i8
  return %twice : i8
}
