"""Small kernels for the tests."""

from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
FILTER = EXAMPLES / "filter.mlir"
WRONG_HINT = EXAMPLES / "wrong-hint.mlir"


def binary(op, type_, hints="sss"):
    """ret0 = arg0 OP arg1, on scalars."""
    mark = "{unsigned}" if hints[2] == "u" else ""
    return f"""
func.func @top(%a: {type_}, %b: {type_}) -> {type_}
    attributes {{itypes = "{hints[:2]}", otypes = "{hints[2]}"}} {{
  %r = arith.{op} %a, %b {mark} : {type_}
  return %r : {type_}
}}"""


def untouched(type_, hint="_"):
    """arg0 comes back as it went in."""
    return f'func.func @top(%a: {type_}) attributes {{itypes = "{hint}"}} {{ return }}'


SQUARE_IN_PLACE = """
func.func @top(%a: memref<3xi16>) attributes {itypes = "s", otypes = ""} {
  affine.for %i = 0 to 3 {
    %x = affine.load %a[%i] {from = "A"} : memref<3xi16>
    %y = arith.muli %x, %x : i16
    affine.store %y, %a[%i] {to = "A"} : memref<3xi16>
  }
  return
}"""


def dot(type_, size=32):
    """ret0 = the sum of arg0[i] * arg1[i], from the left."""
    kind, zero = ("f", "0.0") if type_.startswith("f") else ("i", "0")
    array = f"memref<{size}x{type_}>"
    return f"""
func.func @top(%a: {array}, %b: {array}) -> {type_} {{
  %zero = arith.constant {zero} : {type_}
  %r = affine.for %i = 0 to {size} iter_args(%sum = %zero) -> {type_} {{
    %x = affine.load %a[%i] : {array}
    %y = affine.load %b[%i] : {array}
    %p = arith.mul{kind} %x, %y : {type_}
    %next = arith.add{kind} %sum, %p : {type_}
    affine.yield %next : {type_}
  }}
  return %r : {type_}
}}"""
