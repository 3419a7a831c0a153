# The base network. From random weights, it learns DINOv2's features and to put a box round any object.
layers:
  - {channels: 16, size: 3, stride: 2}
  - {channels: 32, size: 3, stride: 2, name: a1}
  - {channels: 32, size: 3, add: a1}
  - {channels: 64, size: 3, stride: 2, name: b1}
  - {channels: 64, size: 3, add: b1, name: b2}
  - {channels: 64, size: 3, add: b2, name: b3}
  - {channels: 64, size: 3, add: b3, name: b4}
  - {channels: 128, size: 3, stride: 2, name: c1}
  - {channels: 128, size: 3, add: c1, name: c2}
  - {channels: 128, size: 3, add: c2}
  - {channels: 64, name: lateral}
  - {channels: 64, size: 3, from: b4, add: lateral, name: neck}
  - {channels: 64, size: 3, add: neck}
single_label: object
subcategories: 2
steps: 52000
shards: 4
crops_each: 6
crop_side: 192
learning_rate: 0.008
head_learning_rate: 0.0003
weight_decay: 0.05
final_learning_rate: 0
warmup: 0.002
latent_after: 1
ema: 0.006
folder_weights: {scene15: 0.33}
augmentation: {background: 0, on_object: 0.3, rotate: 0, mosaic: 0, mixup: 0, degrade: 0.25}
box_weight: 2
teacher_maps: teacher-maps
distillation: {13: 3, 10: 6}
least_size: 12
native_height: 40
level_step: 3
