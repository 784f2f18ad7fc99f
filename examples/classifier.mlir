// An int8 classifier of 8x8 images: does the line run across (0), down (1),
// falling (2) or rising (3)? It returns every layer, so that each is compared.
// classifier.json holds a rising line on noise, and each layer's answer.
//
//   bittrue check examples/classifier.mlir --trials 100 \
//       --input examples/classifier.json --expect examples/classifier.json
!pixel = !quant.uniform<i8:f32, 0.00390625:-128>
!taps = !quant.uniform<i8:f32:0, {0.015625, 0.015625, 0.03125, 0.03125}>
!bias = !quant.uniform<i32:f32:0, {6.103515625e-5, 6.103515625e-5, 1.220703125e-4, 1.220703125e-4}>
!sum = !quant.uniform<i32:f32:3, {6.103515625e-5, 6.103515625e-5, 1.220703125e-4, 1.220703125e-4}>
!feature = !quant.uniform<i8:f32, 0.03125:-64>
!weight = !quant.uniform<i8:f32, 0.0078125>
!score = !quant.uniform<i32:f32, 2.44140625e-4>
!logit = !quant.uniform<i8:f32, 0.0078125>

func.func @classify(%image: tensor<1x8x8x1x!pixel>)
    -> (tensor<1x6x6x4x!sum>, tensor<1x6x6x4x!feature>, tensor<1x6x6x4x!feature>,
        tensor<1x1x1x4x!feature>, tensor<1x1x4x!score>, tensor<1x1x4x!logit>, tensor<1x1xi32>) {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %pixel_zp = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %feature_zp = "tosa.const"() <{values = dense<-64> : tensor<1xi8>}> : () -> tensor<1xi8>

  // One detector for each direction: 1 along the line, and -0.5 beside it.
  %taps = "tosa.const"() <{values = dense<[
      [[[-32], [-32], [-32]], [[64], [64], [64]], [[-32], [-32], [-32]]],
      [[[-32], [64], [-32]], [[-32], [64], [-32]], [[-32], [64], [-32]]],
      [[[32], [-16], [-16]], [[-16], [32], [-16]], [[-16], [-16], [32]]],
      [[[-16], [-16], [32]], [[-16], [32], [-16]], [[32], [-16], [-16]]]
    ]> : tensor<4x3x3x1xi8>}> : () -> tensor<4x3x3x1x!taps>
  %bias = "tosa.const"() <{values = dense<0> : tensor<4xi32>}> : () -> tensor<4x!bias>
  %sums = tosa.conv2d %image, %taps, %bias, %pixel_zp, %zero {acc_type = i32,
      pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (tensor<1x8x8x1x!pixel>, tensor<4x3x3x1x!taps>, tensor<4x!bias>, tensor<1xi8>,
         tensor<1xi8>) -> tensor<1x6x6x4x!sum>

  // For each channel, multiplier / 2^shift is the scale of !sum over that of !feature.
  %multipliers = "tosa.const"() <{values = dense<1073741824> : tensor<4xi32>}> : () -> tensor<4xi32>
  %shifts = "tosa.const"() <{values = dense<[39, 39, 38, 38]> : tensor<4xi8>}> : () -> tensor<4xi8>
  %features = tosa.rescale %sums, %multipliers, %shifts, %zero32, %feature_zp {scale32 = true,
      rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false,
      output_unsigned = false}
      : (tensor<1x6x6x4x!sum>, tensor<4xi32>, tensor<4xi8>, tensor<1xi32>, tensor<1xi8>)
      -> tensor<1x6x6x4x!feature>

  // A ReLU, since -64 stands for 0.
  %lit = tosa.clamp %features {min_val = -64 : i8, max_val = 127 : i8}
      : (tensor<1x6x6x4x!feature>) -> tensor<1x6x6x4x!feature>

  %means = tosa.avg_pool2d %lit, %feature_zp, %feature_zp {acc_type = i32,
      kernel = array<i64: 6, 6>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x6x6x4x!feature>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x4x!feature>

  // A direction's score is its mean, less the mean of all four.
  %shape = tosa.const_shape {values = dense<[1, 1, 4]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %row = tosa.reshape %means, %shape
      : (tensor<1x1x1x4x!feature>, !tosa.shape<3>) -> tensor<1x1x4x!feature>
  %weights = "tosa.const"() <{values = dense<[
      [[96, -32, -32, -32], [-32, 96, -32, -32], [-32, -32, 96, -32], [-32, -32, -32, 96]]
    ]> : tensor<1x4x4xi8>}> : () -> tensor<1x4x4x!weight>
  %scores = tosa.matmul %row, %weights, %feature_zp, %zero
      : (tensor<1x1x4x!feature>, tensor<1x4x4x!weight>, tensor<1xi8>, tensor<1xi8>)
      -> tensor<1x1x4x!score>
  %multiplier = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<35> : tensor<1xi8>}> : () -> tensor<1xi8>
  %logits = tosa.rescale %scores, %multiplier, %shift, %zero32, %zero {scale32 = true,
      rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false,
      output_unsigned = false}
      : (tensor<1x1x4x!score>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>)
      -> tensor<1x1x4x!logit>

  %class = tosa.argmax %logits {axis = 2 : i32} : (tensor<1x1x4x!logit>) -> tensor<1x1xi32>

  return %sums, %features, %lit, %means, %scores, %logits, %class
      : tensor<1x6x6x4x!sum>, tensor<1x6x6x4x!feature>, tensor<1x6x6x4x!feature>,
        tensor<1x1x1x4x!feature>, tensor<1x1x4x!score>, tensor<1x1x4x!logit>, tensor<1x1xi32>
}
