// Handles and schedule primitives: requests to the frontend's compiler, with no
// effect on values.
//
// `reuse_at`, `buffer_at`, `reshape`, `reform` and `to` return a memref. It names
// the buffer that applying the schedule will make, and holds nothing before
// that. So only other schedule ops may use it, which the trait verifies, and an
// engine may skip every one of these ops.
#ifndef BITTRUE_ALLO_SCHEDULE_OPS
#define BITTRUE_ALLO_SCHEDULE_OPS

include "ir/dialect/AlloBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"

def Allo_ScheduleTrait : NativeOpTrait<"ScheduleOp"> {
  let cppNamespace = "::bittrue::allo";
}

class Allo_Schedule<string mnemonic, dag inputs, dag outputs, string syntax,
                    list<Trait> traits = []>
    : Allo_Op<mnemonic, traits # [Allo_ScheduleTrait]> {
  let arguments = inputs;
  let results = outputs;
  let assemblyFormat = syntax;
}

class Allo_Enum<string name, list<string> cases>
    : I32EnumAttr<name, name, !foreach(i, !range(cases),
                                       I32EnumAttrCase<cases[i], i>)> {
  let cppNamespace = "::bittrue::allo";
}
def Allo_PartitionKind : Allo_Enum<"PartitionKindEnum",
    ["CompletePartition", "BlockPartition", "CyclicPartition"]>;
def Allo_ThreadAxis : Allo_Enum<"NDRangeDimKindEnum",
    ["BlockIdxX", "BlockIdxY", "BlockIdxZ",
     "ThreadIdxX", "ThreadIdxY", "ThreadIdxZ"]>;
def Allo_Device : Allo_Enum<"DeviceEnum",
    ["UnknownDevice", "CPUDevice", "FPGADevice", "GPUDevice"]>;

//===--- Handles ------------------------------------------------------------===//

def Allo_CreateOpHandleOp : Allo_Schedule<"create_op_handle",
    (ins StrAttr:$op_name), (outs Allo_OpHandle:$result), "$op_name attr-dict">;
def Allo_CreateLoopHandleOp : Allo_Schedule<"create_loop_handle",
    (ins Allo_OpHandle:$op, StrAttr:$loop_name), (outs Allo_LoopHandle:$result),
    "$op `,` $loop_name attr-dict">;

//===--- Loops --------------------------------------------------------------===//

def Allo_SplitOp : Allo_Schedule<"split",
    (ins Allo_LoopHandle:$loop, UI32Attr:$factor),
    (outs Allo_LoopHandle:$outer, Allo_LoopHandle:$inner),
    "`(` $loop `,` $factor `)` attr-dict">;
def Allo_TileOp : Allo_Schedule<"tile",
    (ins Allo_LoopHandle:$x_loop, Allo_LoopHandle:$y_loop, UI32Attr:$x_factor,
         UI32Attr:$y_factor),
    (outs Allo_LoopHandle:$x_outer, Allo_LoopHandle:$x_inner,
          Allo_LoopHandle:$y_outer, Allo_LoopHandle:$y_inner),
    "`(` $x_loop `,` $y_loop `,` $x_factor `,` $y_factor `)` attr-dict">;
def Allo_ReorderOp : Allo_Schedule<"reorder",
    (ins Variadic<Allo_LoopHandle>:$loops), (outs), "`(` $loops `)` attr-dict">;
def Allo_FuseOp : Allo_Schedule<"fuse", (ins Variadic<Allo_LoopHandle>:$loops),
    (outs Allo_LoopHandle:$fused_loop), "`(` $loops `)` attr-dict">;
def Allo_UnrollOp : Allo_Schedule<"unroll",
    (ins Allo_LoopHandle:$loop, OptionalAttr<UI32Attr>:$factor), (outs),
    "`(` $loop (`,` $factor^)? `)` attr-dict">;
def Allo_UnfoldOp : Allo_Schedule<"unfold",
    (ins Allo_LoopHandle:$loop, OptionalAttr<UI32Attr>:$factor),
    (outs Allo_LoopHandle:$result), "`(` $loop (`,` $factor^)? `)` attr-dict">;
def Allo_PipelineOp : Allo_Schedule<"pipeline",
    (ins Allo_LoopHandle:$loop, OptionalAttr<UI32Attr>:$ii),
    (outs Allo_LoopHandle:$result), "`(` $loop (`,` $ii^)? `)` attr-dict">;
def Allo_ParallelOp : Allo_Schedule<"parallel", (ins Allo_LoopHandle:$loop),
    (outs), "`(` $loop `)` attr-dict">;
def Allo_ThreadBindOp : Allo_Schedule<"bind",
    (ins Allo_LoopHandle:$loop, Allo_ThreadAxis:$dim), (outs),
    "`(` $loop `,` $dim `)` attr-dict">;

//===--- Stages -------------------------------------------------------------===//

def Allo_ComputeAtOp : Allo_Schedule<"compute_at",
    (ins Allo_OpHandle:$producer, Allo_OpHandle:$consumer, Allo_LoopHandle:$axis),
    (outs), "`(` $producer `,` $consumer `,` $axis `)` attr-dict">;
def Allo_OutlineOp : Allo_Schedule<"outline",
    (ins Variadic<Allo_OpHandle>:$stages), (outs), "`(` $stages `)` attr-dict">;
def Allo_CloneOp : Allo_Schedule<"clone",
    (ins FlatSymbolRefAttr:$target, Variadic<Allo_OpHandle>:$op_handles), (outs),
    "`(` $target `,` $op_handles `)` attr-dict">;

//===--- Buffers ------------------------------------------------------------===//

def Allo_PartitionOp : Allo_Schedule<"partition",
    (ins AnyMemRef:$target,
         DefaultValuedAttr<Allo_PartitionKind,
                           "PartitionKindEnum::CompletePartition">:$partition_kind,
         DefaultValuedAttr<UI32Attr, "0">:$dim, OptionalAttr<UI32Attr>:$factor),
    (outs), [{
      `(` $target `:` type($target) `,` $partition_kind `,` $dim
      (`,` $factor^)? `)` attr-dict
    }]>;

class Allo_BufferAtLoop<string mnemonic> : Allo_Schedule<mnemonic,
    (ins AnyMemRef:$target, Allo_LoopHandle:$axis), (outs AnyMemRef:$result),
    "`(` $target `:` type($target) `,` $axis `)` attr-dict `->` type($result)">;
def Allo_ReuseAtOp : Allo_BufferAtLoop<"reuse_at">;
def Allo_BufferAtOp : Allo_BufferAtLoop<"buffer_at">;
def Allo_IntraKernelToOp : Allo_BufferAtLoop<"to">;

def Allo_ReshapeOp : Allo_Schedule<"reshape", (ins AnyMemRef:$target),
    (outs AnyMemRef:$output),
    "$target `:` type($target) `to` type($output) attr-dict">;
def Allo_ReformOp : Allo_Schedule<"reform", (ins AnyMemRef:$target),
    (outs AnyMemRef:$result),
    "`(` $target `:` type($target) `)` attr-dict `->` type($result)">;
def Allo_ReplaceOp : Allo_Schedule<"replace",
    (ins AnyMemRef:$src, AnyMemRef:$dst), (outs),
    "`(` $src `:` type($src) `,` $dst `:` type($dst) `)` attr-dict">;
def Allo_InterKernelToOp : Allo_Schedule<"inter_kernel_to",
    (ins AnyMemRef:$target, Allo_OpHandle:$dst, OptionalAttr<I32Attr>:$fifo_depth),
    (outs),
    "`(` $target `:` type($target) `,` $dst (`,` $fifo_depth^)? `)` attr-dict">;
def Allo_HostXcelToOp : Allo_Schedule<"host_xcel_to",
    (ins AnyMemRef:$target,
         DefaultValuedAttr<Allo_Device, "DeviceEnum::CPUDevice">:$device,
         Optional<Allo_LoopHandle>:$axis), (outs),
    "`(` $target `:` type($target) `,` $device (`,` $axis^)? `)` attr-dict">;

//===--- Named sequences of the above ---------------------------------------===//

def Allo_CustomizationOp : Allo_Schedule<"customization",
    (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type),
    (outs), "$sym_name `` custom<Body>($function_type, $body) attr-dict-with-keyword",
    [Symbol, IsolatedFromAbove, OpAsmOpInterface]> {
  let regions = (region SizedRegion<1>:$body);
  let extraClassDeclaration = [{
    static ::llvm::StringRef getDefaultDialect() { return "allo"; }
  }];
}
def Allo_EndOp : Allo_Schedule<"end", (ins Variadic<AnyType>:$input), (outs),
    "($input^ `:` type($input))? attr-dict",
    [Terminator, HasParent<"CustomizationOp">]>;
def Allo_ApplyOp : Allo_Schedule<"apply",
    (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$inputs),
    (outs Variadic<AnyType>:$outputs),
    "$callee `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)",
    [DeclareOpInterfaceMethods<SymbolUserOpInterface>]>;

#endif
