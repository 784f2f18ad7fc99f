// The operators of TOSA 1.0, in the order and with the parameter names of the
// specification. Each leaves its result, or the condition that it breaks, in
// the Call. Operands have the ranks that the specification gives them, and
// attributes fit 32 bits; all else is checked here.
#pragma once

#include "interp/tosa/Arithmetic.h"

namespace bittrue::spec {

using In = const Operand &;

enum class RoundingMode { Single, Inexact, Double };
enum class ResizeMode { Nearest, Bilinear };

// Convolution.cpp

void conv2d(Call &call, In input, In weight, In bias, In inputZp, In weightZp,
            Ints pad, Ints stride, Ints dilation, ElementType accType);
void conv3d(Call &call, In input, In weight, In bias, In inputZp, In weightZp,
            Ints pad, Ints stride, Ints dilation, ElementType accType);
void depthwiseConv2d(Call &call, In input, In weight, In bias, In inputZp,
                     In weightZp, Ints pad, Ints stride, Ints dilation,
                     ElementType accType);
void matmul(Call &call, In a, In b, In aZp, In bZp);
void transposeConv2d(Call &call, In input, In weight, In bias, In inputZp,
                     In weightZp, Ints outPad, Ints stride,
                     ElementType accType);

/// The number of places for a window along one axis: the specification's OH.
int64_t windowCount(Call &call, int64_t size, int64_t padding, int64_t extent,
                    int64_t stride);

// Image.cpp

void avgPool2d(Call &call, In input, In inputZp, In outputZp, Ints kernel,
               Ints stride, Ints pad, ElementType accType);
void maxPool2d(Call &call, In input, Ints kernel, Ints stride, Ints pad,
               NanMode nanMode);
void resize(Call &call, In input, Ints scale, Ints offset, Ints border,
            ResizeMode mode);

// Elementwise.cpp

void clamp(Call &call, In input, In minVal, In maxVal, NanMode nanMode);
void erf(Call &call, In input);
void sigmoid(Call &call, In input);
void tanh(Call &call, In input);

void add(Call &call, In input1, In input2);
void arithmeticRightShift(Call &call, In input1, In input2, bool round);
/// These three and `bitwiseNot` are also the logical operators, on i1.
void bitwiseAnd(Call &call, In input1, In input2);
void bitwiseOr(Call &call, In input1, In input2);
void bitwiseXor(Call &call, In input1, In input2);
void intdiv(Call &call, In input1, In input2);
void logicalLeftShift(Call &call, In input1, In input2);
void logicalRightShift(Call &call, In input1, In input2);
void maximum(Call &call, In input1, In input2, NanMode nanMode);
void minimum(Call &call, In input1, In input2, NanMode nanMode);
void mul(Call &call, In input1, In input2, In shift);
void pow(Call &call, In input1, In input2);
void sub(Call &call, In input1, In input2);
void table(Call &call, In input1, In table);

void abs(Call &call, In input1);
void bitwiseNot(Call &call, In input1);
void ceil(Call &call, In input1);
void clz(Call &call, In input1);
void cos(Call &call, In input1);
void exp(Call &call, In input1);
void floor(Call &call, In input1);
void log(Call &call, In input1);
void negate(Call &call, In input1, In input1Zp, In outputZp);
void reciprocal(Call &call, In input1);
void rsqrt(Call &call, In input1);
void sin(Call &call, In input1);

void select(Call &call, In input1, In input2, In input3);
void equal(Call &call, In input1, In input2);
void greater(Call &call, In input1, In input2);
void greaterEqual(Call &call, In input1, In input2);

// Reduction.cpp

void argmax(Call &call, In input, int64_t axis, NanMode nanMode);
void reduceAll(Call &call, In input, int64_t axis);
void reduceAny(Call &call, In input, int64_t axis);
void reduceMax(Call &call, In input, int64_t axis, NanMode nanMode);
void reduceMin(Call &call, In input, int64_t axis, NanMode nanMode);
void reduceProduct(Call &call, In input, int64_t axis);
void reduceSum(Call &call, In input, int64_t axis);

// Layout.cpp

void concat(Call &call, llvm::ArrayRef<Operand> input1, int64_t axis);
void pad(Call &call, In input1, Ints padding, In padConst);
/// As in MLIR, one size of `shape` may be -1, for what the others leave.
void reshape(Call &call, In input1, Ints shape);
void reverse(Call &call, In input1, int64_t axis);
/// As in MLIR, a `size` of -1 reaches to the end.
void slice(Call &call, In input1, Ints start, Ints size);
void tile(Call &call, In input1, Ints multiples);
void transpose(Call &call, In input1, Ints perms);
void gather(Call &call, In values, In indices);
void scatter(Call &call, In valuesIn, In indices, In input);

/// Whether `axis` is not one of the operand's.
bool errorIfAxis(Call &call, In operand, int64_t axis);

// Conversion.cpp

void cast(Call &call, In input);
void rescale(Call &call, In input, In multiplier, In shift, In inputZp,
             In outputZp, bool scale32, RoundingMode roundingMode,
             bool perChannel, bool inputUnsigned, bool outputUnsigned);

/// MLIR's own op, which stands for both of the specification's scalings.
int64_t applyScale(Call &call, int64_t value, int64_t multiplier, int64_t shift,
                   RoundingMode roundingMode);
/// The casts of the `quant` dialect. There is a scale and a zero point for each
/// index along `axis`, or one for all.
void qcast(Call &call, In input, In scales, In zeroPoints, int64_t axis,
           Ints storageRange);
void dcast(Call &call, In input, In scales, In zeroPoints, int64_t axis);

} // namespace bittrue::spec
