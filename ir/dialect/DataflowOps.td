// Streams, and the ops that spread arrays over processing elements.
#ifndef BITTRUE_ALLO_DATAFLOW_OPS
#define BITTRUE_ALLO_DATAFLOW_OPS

include "ir/dialect/ValueOps.td"

// A new, empty FIFO.
def Allo_StreamConstructOp : Allo_Op<"stream_construct"> {
  let results = (outs Allo_Stream:$res);
  let assemblyFormat = "`(` `)` attr-dict `:` qualified(type($res))";
}

// Waits for an item and takes it; an array comes in a fresh buffer. `indices`
// is empty.
def Allo_StreamGetOp : Allo_Op<"stream_get"> {
  let arguments = (ins Allo_Stream:$stream, DenseI64ArrayAttr:$indices);
  let results = (outs AnyType:$res);
  let assemblyFormat = [{
    `(` $stream `,` $indices `)` attr-dict `:` qualified(type($stream))
    `->` type($res)
  }];
  let hasVerifier = 1;
}

// Waits for room and appends a copy of `data`, which has the stream's item type
// but for a buffer's layout. `indices` is empty.
def Allo_StreamPutOp : Allo_Op<"stream_put"> {
  let arguments = (ins Allo_Stream:$stream, DenseI64ArrayAttr:$indices,
                       AnyType:$data);
  let assemblyFormat = [{
    `(` $stream `,` $indices `,` $data `)` attr-dict
    `:` qualified(type($stream)) `contains` type($data)
  }];
  let hasVerifier = 1;
}

// An array of FIFOs, empty when the program starts.
def Allo_StreamGlobalOp : Allo_Op<"stream_global", [Symbol]> {
  let arguments = (ins SymbolNameAttr:$sym_name,
                       TypeAttrOf<Allo_Stream>:$element_type,
                       DenseI64ArrayAttr:$shape);
  let assemblyFormat = "$sym_name `:` $element_type $shape attr-dict";
  let hasVerifier = 1;
}

// `stream_get` and `stream_put` on the FIFO that `map` picks from such an array.
class Allo_GlobalAccess<string mnemonic>
    : Allo_Op<mnemonic, [DeclareOpInterfaceMethods<SymbolUserOpInterface>]>;
def Allo_GlobalStreamGetOp : Allo_GlobalAccess<"get_stream_global"> {
  let arguments = (ins FlatSymbolRefAttr:$global, Variadic<Index>:$indices,
                       AffineMapAttr:$map);
  let results = (outs AnyType:$result);
  let assemblyFormat = [{
    $global `` custom<Subscripts>($indices, $map) attr-dict `:` type($result)
  }];
}
def Allo_GlobalStreamPutOp : Allo_GlobalAccess<"put_stream_global"> {
  let arguments = (ins FlatSymbolRefAttr:$global, Variadic<Index>:$indices,
                       AnyType:$data, AffineMapAttr:$map);
  let assemblyFormat = [{
    $data `,` $global `` custom<Subscripts>($indices, $map) attr-dict
    `:` type($data)
  }];
}

// The two ops below belong to Allo's AI Engine flow. They load, and engines
// refuse them by name.
def Allo_TransformLayoutOp : Allo_Op<"transform_layout"> {
  let arguments = (ins AnyStaticShapeMemRef:$source, DenseI64ArrayAttr:$offsets,
                       DenseI64ArrayAttr:$sizes, DenseI64ArrayAttr:$strides);
  let results = (outs AnyStaticShapeMemRef:$result);
  let assemblyFormat = [{
    $source `offsets` `=` $offsets `sizes` `=` $sizes `strides` `=` $strides
    attr-dict `:` type($source) `->` type($result)
  }];
}

def Allo_GridMapOp : Allo_Op<"grid_map",
    [RecursiveMemoryEffects, SingleBlockImplicitTerminator<"YieldOp">]> {
  let arguments = (ins Variadic<AnyStaticShapeMemRef>:$tensors,
                       ArrayAttr:$sharding, DenseI64ArrayAttr:$grid);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = [{
    `(` $tensors `)` `sharding` `=` $sharding `grid` `=` $grid $body attr-dict
    `:` type($tensors)
  }];
}

#endif
