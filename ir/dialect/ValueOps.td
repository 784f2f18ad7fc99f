// The ops that compute: fixed point, bits, logic, structs and printing.
#ifndef BITTRUE_ALLO_VALUE_OPS
#define BITTRUE_ALLO_VALUE_OPS

include "ir/dialect/AlloBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

//===--- Fixed point. A result is floored and then wrapped, unless noted. ---===//

// These have the generic syntax only.
class Allo_FixedBinary<string mnemonic, list<Trait> traits = [Pure]>
    : Allo_Op<mnemonic, traits # [SameOperandsAndResultType]> {
  let arguments = (ins Allo_AnyFixed:$lhs, Allo_AnyFixed:$rhs);
  let results = (outs Allo_AnyFixed:$result);
}
def Allo_AddFixedOp : Allo_FixedBinary<"add_fixed">;
def Allo_SubFixedOp : Allo_FixedBinary<"sub_fixed">;
def Allo_MulFixedOp : Allo_FixedBinary<"mul_fixed">;
// Truncates toward zero, then wraps. A zero divisor is undefined.
def Allo_DivFixedOp : Allo_FixedBinary<"div_fixed", [NoMemoryEffect]>;
// These two compare by the type's sign.
def Allo_MinFixedOp : Allo_FixedBinary<"min_fixed">;
def Allo_MaxFixedOp : Allo_FixedBinary<"max_fixed">;

// Shifts the raw bits; to the right, by the type's sign. An amount that is
// negative or not below the width gives poison.
class Allo_FixedShift<string mnemonic>
    : Allo_Op<mnemonic, [Pure, AllTypesMatch<["lhs", "result"]>]> {
  let arguments = (ins Allo_AnyFixed:$lhs, Allo_AnyInt:$rhs);
  let results = (outs Allo_AnyFixed:$result);
  let assemblyFormat = [{
    `(` $lhs `,` $rhs `)` `:` attr-dict
    `(` type($lhs) `,` type($rhs) `)` `->` type($result)
  }];
}
def Allo_ShLFixedOp : Allo_FixedShift<"shl_fixed">;
def Allo_ShRFixedOp : Allo_FixedShift<"shr_fixed">;

def Allo_CmpFixedPredicate : I64EnumAttr<"CmpFixedPredicate", "predicate", [
  I64EnumAttrCase<"eq", 0>, I64EnumAttrCase<"ne", 1>,
  I64EnumAttrCase<"slt", 2>, I64EnumAttrCase<"sle", 3>,
  I64EnumAttrCase<"sgt", 4>, I64EnumAttrCase<"sge", 5>,
  I64EnumAttrCase<"ult", 6>, I64EnumAttrCase<"ule", 7>,
  I64EnumAttrCase<"ugt", 8>, I64EnumAttrCase<"uge", 9>]> {
  let cppNamespace = "::bittrue::allo";
}

// Compares the raw bits by the predicate, whatever the type's sign.
def Allo_CmpFixedOp : Allo_Op<"cmp_fixed", [Pure, AllTypesMatch<["lhs", "rhs"]>]> {
  let arguments = (ins Allo_CmpFixedPredicate:$predicate, Allo_AnyFixed:$lhs,
                       Allo_AnyFixed:$rhs);
  let results = (outs I1:$result);
  let assemblyFormat = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)";
}

class Allo_Cast<string mnemonic, Type from, Type to>
    : Allo_Op<mnemonic, [Pure]> {
  let arguments = (ins from:$input);
  let results = (outs to:$res);
  let assemblyFormat = "`(` $input `)` attr-dict `:` type($input) `->` type($res)";
}
def Allo_FixedToFixedOp : Allo_Cast<"fixed_to_fixed", Allo_AnyFixed, Allo_AnyFixed>;
// Rounds once, to the nearest with ties to even.
def Allo_FixedToFloatOp : Allo_Cast<"fixed_to_float", Allo_AnyFixed, Allo_AnyFloat>;
// NaN and the infinities give poison.
def Allo_FloatToFixedOp : Allo_Cast<"float_to_fixed", Allo_AnyFloat, Allo_AnyFixed>;
// Truncates toward zero, then wraps.
def Allo_FixedToIntOp : Allo_Cast<"fixed_to_int", Allo_AnyFixed, Allo_AnyInt>;
// The operand's sign is its producer's mark.
def Allo_IntToFixedOp : Allo_Cast<"int_to_fixed", Allo_AnyInt, Allo_AnyFixed>;

// A fresh copy of a `memref.global` of integers, which are the raw bits: each
// is truncated, or extended by the fixed-point type's sign.
def Allo_GetGlobalFixedOp : Allo_Op<"get_global_fixed",
    [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let arguments = (ins FlatSymbolRefAttr:$name);
  let results = (outs StaticShapeMemRefOf<[Allo_AnyFixed]>:$result);
  let assemblyFormat = "$name `:` type($result) attr-dict";
}

//===--- Bits. A position outside the number, or hi < lo, gives poison. -----===//

def Allo_GetIntBitOp : Allo_Op<"get_bit", [Pure]> {
  let arguments = (ins Allo_AnyInt:$num, Index:$index);
  let results = (outs I1:$result);
  let assemblyFormat = [{
    `(` $num `:` type($num) `,` $index `)` attr-dict `->` type($result)
  }];
}

def Allo_SetIntBitOp
    : Allo_Op<"set_bit", [Pure, AllTypesMatch<["num", "result"]>]> {
  let arguments = (ins Allo_AnyInt:$num, Index:$index, I1:$val);
  let results = (outs Allo_AnyInt:$result);
  let assemblyFormat = [{
    `(` $num `:` type($num) `,` $index `,` $val `:` type($val) `)` attr-dict
    `->` type($result)
  }];
}

// Bits `hi` down to `lo`, both included, zero-extended or cut to the result.
def Allo_GetIntSliceOp : Allo_Op<"get_slice", [Pure]> {
  let arguments = (ins Allo_AnyInt:$num, Index:$hi, Index:$lo);
  let results = (outs Allo_AnyInt:$result);
  let assemblyFormat = [{
    `(` $num `:` type($num) `,` $hi `,` $lo `)` attr-dict `->` type($result)
  }];
}

// `num` with those bits replaced by `val`, zero-extended or cut to fit them.
def Allo_SetIntSliceOp
    : Allo_Op<"set_slice", [Pure, AllTypesMatch<["num", "result"]>]> {
  let arguments = (ins Allo_AnyInt:$num, Index:$hi, Index:$lo, Allo_AnyInt:$val);
  let results = (outs Allo_AnyInt:$result);
  let assemblyFormat = [{
    `(` $num `:` type($num) `,` $hi `,` $lo `,` $val `:` type($val) `)`
    attr-dict `->` type($result)
  }];
}

def Allo_BitReverseOp : Allo_Op<"bit_reverse", [Pure, SameOperandsAndResultType]> {
  let arguments = (ins Allo_AnyInt:$num);
  let results = (outs Allo_AnyInt:$result);
  let assemblyFormat = "`(` $num `:` type($num) `)` attr-dict";
}

//===--- Logic. With nothing to join, `and` is true and `or` is false. ------===//

// An operand is true if it is not zero.
class Allo_Logical<string mnemonic> : Allo_Op<mnemonic, [Pure]> {
  let arguments = (ins Variadic<Allo_AnyInt>:$input);
  let results = (outs I1:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `->` type($result)";
}
def Allo_LogicalAndOp : Allo_Logical<"logical_and">;
def Allo_LogicalOrOp : Allo_Logical<"logical_or">;

// Runs the regions, each of which yields one i1, until one settles the result.
class Allo_ShortCircuit<string mnemonic>
    : Allo_Op<mnemonic, [RecursiveMemoryEffects, NoRegionArguments]> {
  let results = (outs I1:$result);
  let regions = (region VariadicRegion<SizedRegion<1>>:$bodies);
  let assemblyFormat = "$bodies attr-dict `:` type($result)";
  let hasRegionVerifier = 1;
}
def Allo_AndOp : Allo_ShortCircuit<"and">;
def Allo_OrOp : Allo_ShortCircuit<"or">;

def Allo_YieldOp : Allo_Op<"yield",
    [Pure, Terminator, ParentOneOf<["AndOp", "OrOp", "GridMapOp"]>]> {
  let arguments = (ins Variadic<AnyType>:$results);
  let builders = [OpBuilder<(ins), "/* yields nothing */">];
  let assemblyFormat = "attr-dict ($results^ `:` type($results))?";
}

//===--- Structs ------------------------------------------------------------===//

def Allo_StructConstructOp : Allo_Op<"struct_construct", [Pure]> {
  let arguments = (ins Variadic<Allo_AnyScalar>:$input);
  let results = (outs Allo_Struct:$output);
  let assemblyFormat = [{
    `(` $input `)` attr-dict `:` type($input) `->` type($output)
  }];
  let hasVerifier = 1;
}

def Allo_StructGetOp : Allo_Op<"struct_get", [Pure]> {
  let arguments = (ins Allo_Struct:$input, I64Attr:$index);
  let results = (outs Allo_AnyScalar:$output);
  let assemblyFormat = [{
    $input `[` $index `]` attr-dict `:` type($input) `->` type($output)
  }];
  let hasVerifier = 1;
}

// Keeps the bits. The widths are equal.
def Allo_IntToStructOp : Allo_Cast<"int_to_struct", Allo_AnyInt, Allo_Struct> {
  let hasVerifier = 1;
}

//===--- Printing -----------------------------------------------------------===//

// Scalars and buffers under a printf `format`. `signedness` has a hint letter
// for each operand.
def Allo_PrintOp : Allo_Op<"print"> {
  let arguments = (ins
    Variadic<AnyTypeOf<[Allo_AnyScalar, MemRefOf<[Allo_AnyScalar]>]>>:$input,
    OptionalAttr<StrAttr>:$format, OptionalAttr<StrAttr>:$signedness);
  let assemblyFormat = "`(` $input `)` attr-dict (`:` type($input)^)?";
  let extraClassDeclaration = [{
    /// The default is that of the frontends' lowering.
    ::llvm::StringRef getFormatOrDefault() {
      return getFormat().value_or("%.4f ");
    }
  }];
}

def Allo_PrintMemRefOp : Allo_Op<"print_memref"> {
  let arguments = (ins MemRefOf<[Allo_AnyScalar]>:$input);
  let assemblyFormat = "`(` $input `)` attr-dict `:` type($input)";
}

#endif
