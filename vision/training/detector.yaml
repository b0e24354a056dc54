# A narrow pose network with one head at stride 8: on the rectified board every base is the same size.
nc: 2
reg_max: 1
kpt_shape: [3, 2]
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [32, 3, 1]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64]]
  - [-1, 1, Bottleneck, [64]]
head:
  - [-1, 1, Conv, [96, 1, 1]]
  - [-1, 1, Conv, [48, 1, 1]]
  - [[-1], 1, Pose, [nc, kpt_shape]]
