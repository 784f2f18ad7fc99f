// The dialect that HeteroCL calls `hcl` and Allo `allo`, with its types.
#ifndef BITTRUE_ALLO_BASE
#define BITTRUE_ALLO_BASE

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinTypeInterfaces.td"
include "mlir/IR/OpBase.td"

def Allo_Dialect : Dialect {
  let name = "allo";
  let summary = "The ops and types of HeteroCL and Allo";
  let cppNamespace = "::bittrue::allo";
  let useDefaultTypePrinterParser = 1;
}

class Allo_Op<string mnemonic, list<Trait> traits = []>
    : Op<Allo_Dialect, mnemonic, traits>;

class Allo_Type<string name, string spelling, list<Trait> traits = []>
    : TypeDef<Allo_Dialect, name, traits> {
  let mnemonic = spelling;
}

// `width` bits, read as an integer and scaled by 2^-frac.
class Allo_FixedPoint<string name>
    : Allo_Type<name, name, [MemRefElementTypeInterface]> {
  let parameters = (ins "unsigned":$width, "int":$frac);
  let assemblyFormat = "`<` $width `,` $frac `>`";
  let genVerifyDecl = 1;
}
def Allo_Fixed : Allo_FixedPoint<"Fixed"> {
  let summary = "signed fixed-point number";
}
def Allo_UFixed : Allo_FixedPoint<"UFixed"> {
  let summary = "unsigned fixed-point number";
}

// Numbers and structs packed into one integer, the first in the lowest bits.
def Allo_Struct : Allo_Type<"Struct", "struct", [MemRefElementTypeInterface]> {
  let summary = "struct";
  let parameters = (ins ArrayRefParameter<"::mlir::Type">:$elementTypes);
  let assemblyFormat = "`<` $elementTypes `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    /// The bits below a field.
    unsigned getOffset(size_t field) const;
    unsigned getWidth() const { return getOffset(getElementTypes().size()); }
  }];
}

// A FIFO of at most `depth` items, each a scalar or an array of static shape.
def Allo_Stream : Allo_Type<"Stream", "stream", [MemRefElementTypeInterface]> {
  let summary = "stream";
  let parameters = (ins "::mlir::Type":$baseType, "unsigned":$depth);
  let assemblyFormat = "`<` $baseType `,` $depth `>`";
  let genVerifyDecl = 1;
}

def Allo_LoopHandle : Allo_Type<"LoopHandle", "LoopHandle"> {
  let summary = "loop handle";
}
def Allo_OpHandle : Allo_Type<"OpHandle", "OpHandle"> {
  let summary = "op handle";
}
// Stands for any element type in the signature of a customization.
def Allo_Wildcard
    : Allo_Type<"Wildcard", "Type", [MemRefElementTypeInterface]> {
  let summary = "wildcard";
}

def Allo_AnyFixed : AnyTypeOf<[Allo_Fixed, Allo_UFixed], "a fixed-point scalar">;
def Allo_AnyInt : AnyTypeOf<[AnySignlessInteger, Index], "an integer scalar">;
def Allo_AnyFloat : AnyTypeOf<[F16, BF16, F32, F64], "f16, bf16, f32 or f64">;
def Allo_AnyScalar : Type<CPred<"::bittrue::allo::bitWidthOf($_self) != 0">,
                          "a number or a struct">;

#endif
