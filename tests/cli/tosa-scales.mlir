// RUN: exits 1 bittrue lint %s | grep 'has 2 scales for an axis of size 3.*quant-scale-count'
!q = !quant.uniform<i8:f32:0, {0.5:1, 0.25}>
func.func @f(%x: tensor<3x!q>) -> tensor<3x!q> {
  return %x : tensor<3x!q>
}
