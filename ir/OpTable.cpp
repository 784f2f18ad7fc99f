#include "ir/OpTable.h"

#include "mlir/IR/Operation.h"
#include "mlir/Interfaces/CastInterfaces.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bittrue {
namespace {

namespace op_table {
using enum OpRole;

/// A word with a colon names the dialect of those that follow.
constexpr std::pair<OpRow, llvm::StringLiteral> rows[] = {
    {{Compare},
     "arith: cmpi cmpf index: cmp llvm: icmp fcmp switch allo: cmp_fixed cf:"
     " switch scf: index_switch math: clampf isnan isinf isfinite isnormal "
     "llvm.intr: is.fpclass scmp ucmp tosa: equal greater greater_equal "
     "argmax"},
    {{Compare, PicksEitherZero},
     "tosa: clamp reduce_max reduce_min max_pool2d"},
    {{Minimum},
     "arith: minsi minui minimumf minnumf index: mins minu allo: min_fixed "
     "llvm.intr: smin umin minnum minimum"},
    {{Maximum},
     "arith: maxsi maxui maximumf maxnumf index: maxs maxu allo: max_fixed "
     "llvm.intr: smax umax maxnum maximum"},
    {{Minimum, PicksEitherZero}, "tosa: minimum"},
    {{Maximum, PicksEitherZero}, "tosa: maximum"},
    {{Choice},
     "arith: select llvm: select tensor: from_elements concat tosa: select "
     "concat vector: from_elements insert broadcast extract shuffle interleave "
     "deinterleave extract_strided_slice insert_strided_slice shape_cast "
     "transpose llvm: extractelement insertelement shufflevector extractvalue "
     "insertvalue freeze llvm.intr: vector.interleave2"},
    {{Choice, HasIndices}, "tensor: insert"},
    {{Choice, HasSizes}, "tensor: insert_slice"},
    {{Cast},
     "arith: extsi extui extf truncf sitofp uitofp allo: fixed_to_float "
     "llvm: sext zext trunc fpext fptrunc sitofp uitofp"},
    {{Cast, Wraps},
     "arith: trunci index_cast index_castui index: casts castu allo: "
     "int_to_fixed"},
    {{Floor},
     "arith: fptosi fptoui llvm: fptosi fptoui llvm.intr: floor ceil round "
     "roundeven rint nearbyint trunc math: floor ceil round roundeven trunc "
     "tosa: cast "
     "floor ceil"},
    {{Floor, Wraps}, "allo: fixed_to_int fixed_to_fixed float_to_fixed"},
    {{Bitcast}, "arith: bitcast llvm: bitcast tensor: bitcast vector: bitcast"},
    {{Negate}, "arith: negf llvm: fneg"},
    {{Negate, PicksEitherZero}, "tosa: negate"},
    {{Absolute}, "math: absf llvm.intr: abs fabs tosa: abs"},
    {{Absolute, Wraps}, "math: absi"},
    {{Add}, "arith: addf llvm: fadd tosa: add"},
    {{Add, Wraps}, "arith: addi index: add llvm: add allo: add_fixed"},
    {{Subtract}, "arith: subf llvm: fsub tosa: sub"},
    {{Subtract, Wraps}, "arith: subi index: sub llvm: sub allo: sub_fixed"},
    {{Multiply}, "arith: mulf llvm: fmul tosa: mul"},
    {{Multiply, Wraps}, "arith: muli index: mul llvm: mul allo: mul_fixed"},
    {{Divide}, "arith: divf llvm: fdiv"},
    {{Divide, HasDivisor},
     "arith: divsi divui floordivsi index: divs divu floordivs llvm: sdiv "
     "udiv tosa: intdiv"},
    {{Divide, HasDivisor | RoundsUp},
     "arith: ceildivsi ceildivui index: ceildivs ceildivu"},
    {{Divide, HasDivisor | Wraps}, "allo: div_fixed"},
    {{Remainder, HasDivisor},
     "arith: remsi remui index: rems remu llvm: srem urem"},
    {{ShiftLeft, HasPosition | Wraps},
     "arith: shli index: shl llvm: shl allo: shl_fixed"},
    {{ShiftLeft, HasPosition}, "tosa: logical_left_shift"},
    {{ShiftRight, HasPosition},
     "arith: shrsi shrui index: shrs shru llvm: ashr lshr allo: shr_fixed "
     "tosa: arithmetic_right_shift logical_right_shift"},
    {{Xor}, "arith: xori index: xor llvm: xor tosa: bitwise_xor"},
    {{And}, "arith: andi index: and llvm: and tosa: bitwise_and"},
    {{Or}, "arith: ori index: or llvm: or tosa: bitwise_or"},
    {{Slice, HasPosition | HasSecondPosition | WorksOnBits}, "allo: get_slice"},
    {{Quantize}, "quant: qcast"},
    {{Dequantize}, "quant: dcast"},
    {{Sqrt}, "math: sqrt llvm.intr: sqrt"},
    {{Exp, CallsLibrary}, "math: exp llvm.intr: exp tosa: exp"},
    {{Log, CallsLibrary}, "math: log llvm.intr: log tosa: log"},
    {{Other, Wraps}, "math: ipowi"},
    {{Other, HasPosition | HasSecondPosition | WorksOnBits}, "allo: set_slice"},
    {{Other, HasPosition | WorksOnBits}, "allo: get_bit set_bit"},
    {{Other, WorksOnBits},
     "allo: bit_reverse struct_construct struct_get int_to_struct arith: "
     "addui_extended mulsi_extended mului_extended math: ctlz cttz ctpop "
     "llvm.intr: bitreverse bswap ctlz cttz ctpop fshl fshr sadd.sat uadd.sat "
     "ssub.sat usub.sat sadd.with.overflow uadd.with.overflow "
     "ssub.with.overflow usub.with.overflow smul.with.overflow "
     "umul.with.overflow"},
    {{Other, HasIndices}, "memref: load store atomic_rmw tensor: extract"},
    {{Other, HasIndices},
     "vector: load store maskedload maskedstore expandload compressstore "
     "gather scatter transfer_read transfer_write"},
    {{Other, HasSizes},
     "affine: parallel memref: alloc alloca subview scf: parallel forall "
     "tensor: empty extract_slice pad generate splat"},
    {{Other, CallsLibrary},
     "math: acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc "
     "exp2 expm1 fma fpowi log10 log1p log2 powf rsqrt sin sincos sinh tan "
     "tanh tosa: cos erf pow sin tanh vector: fma llvm.intr: acos asin atan "
     "atan2 cos cosh exp2 fma fmuladd log10 log2 pow powi sin sinh tan tanh"},
    {{Other, HasErrorBound},
     "tosa: avg_pool2d conv2d conv3d depthwise_conv2d matmul reciprocal "
     "reduce_product reduce_sum resize rsqrt sigmoid transpose_conv2d"},
    {{Other},
     "affine: vector_load vector_store vector: constant_mask contract "
     "create_mask mask multi_reduction outerproduct reduction scan step "
     "to_elements type_cast yield"},
    {{Other},
     "llvm: addrspacecast alloca br call cond_br frem func getelementptr "
     "inttoptr load mlir.addressof mlir.constant mlir.poison mlir.undef "
     "mlir.zero ptrtoint return store unreachable llvm.intr: assume copysign "
     "dbg.declare dbg.value expect experimental.noalias.scope.decl is.constant "
     "lifetime.end lifetime.start masked.compressstore masked.expandload "
     "masked.gather masked.load masked.scatter masked.store memcpy memmove "
     "memset prefetch stackrestore stacksave stepvector trap ubsantrap "
     "vector.deinterleave2 vector.reduce.add vector.reduce.and "
     "vector.reduce.fadd vector.reduce.fmax vector.reduce.fmaximum "
     "vector.reduce.fmin vector.reduce.fminimum vector.reduce.fmul "
     "vector.reduce.mul vector.reduce.or vector.reduce.smax vector.reduce.smin "
     "vector.reduce.umax vector.reduce.umin vector.reduce.xor"},
    // Nothing is asked of these. What a `linalg` op does is said by its body.
    {{Other},
     "affine: apply delinearize_index for if linearize_index load max min "
     "prefetch store yield allo: and apply bind buffer_at clone compute_at "
     "create_loop_handle create_op_handle customization end fuse "
     "get_global_fixed get_stream_global host_xcel_to inter_kernel_to "
     "logical_and logical_or or outline parallel partition pipeline print "
     "print_memref put_stream_global reform reorder replace reshape reuse_at"
     " split stream_construct stream_get stream_global stream_put tile to "
     "unfold unroll yield arith: constant remf bufferization: alloc_tensor "
     "clone materialize_in_destination to_buffer to_tensor dealloc_tensor "
     "builtin: unrealized_conversion_cast cf: assert br cond_br func: call "
     "func return index: bool.constant constant sizeof math: copysign "
     "memref: alloca_scope alloca_scope.return assume_alignment cast "
     "collapse_shape copy dealloc dim expand_shape extract_strided_metadata "
     "get_global global extract_aligned_pointer_as_index memory_space_cast "
     "prefetch rank realloc "
     "reinterpret_cast reshape transpose view quant: scast scf: condition "
     "execute_region for forall.in_parallel if reduce reduce.return while "
     "yield tensor: cast collapse_shape dim expand_shape "
     "parallel_insert_slice rank reshape yield tosa: apply_scale bitwise_not"
     " clz cond_if const const_shape gather identity logical_and logical_not"
     " logical_or logical_xor pad reduce_all reduce_any rescale reshape "
     "reverse scatter slice table tile transpose while_loop yield ub: poison"
     " linalg: *"},
};
} // namespace op_table

llvm::StringMap<OpRow> makeOpTable() {
  llvm::StringMap<OpRow> table;
  llvm::StringRef dialect;
  for (auto [row, words] : op_table::rows)
    for (llvm::StringRef word : llvm::split(words, ' '))
      if (word.consume_back(":"))
        dialect = word;
      else
        table[(dialect + "." + word).str()] = row;
  return table;
}

constexpr SignTwins twins[] = {
    {"extension", "arith.extsi", "arith.extui", 1},
    {"index-cast", "arith.index_cast", "arith.index_castui", 1},
    {"float-cast", "arith.sitofp", "arith.uitofp", 1},
    {"shift", "arith.shrsi", "arith.shrui", 1},
    {"divide", "arith.divsi", "arith.divui", 2},
    {"divide", "arith.floordivsi", "arith.divui", 2},
    {"divide", "arith.ceildivsi", "arith.ceildivui", 2},
    {"divide", "arith.remsi", "arith.remui", 2},
    {"compare", "arith.minsi", "arith.minui", 2},
    {"compare", "arith.maxsi", "arith.maxui", 2},
};

} // namespace

std::optional<OpRow> rowOf(llvm::StringRef name) {
  static const llvm::StringMap<OpRow> table = makeOpTable();
  auto found = table.find(name);
  if (found == table.end())
    found = table.find((name.split('.').first + ".*").str());
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

static OpRow rowOf(mlir::Operation *op) {
  return rowOf(op->getName().getStringRef()).value_or(OpRow());
}

OpRole roleOf(mlir::Operation *op) {
  OpRole role = rowOf(op).role;
  return role == OpRole::Other && llvm::isa<mlir::CastOpInterface>(op)
             ? OpRole::Cast
             : role;
}

bool hasFact(mlir::Operation *op, unsigned facts) {
  return rowOf(op).facts & facts;
}

const SignTwins *twinsOf(mlir::Operation *op) {
  llvm::StringRef name = op->getName().getStringRef();
  const SignTwins *found = llvm::find_if(twins, [&](const SignTwins &pair) {
    return name == pair.whenSigned || name == pair.whenUnsigned;
  });
  return found == std::end(twins) ? nullptr : found;
}

} // namespace bittrue
