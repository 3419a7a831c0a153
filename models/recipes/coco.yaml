# COCO's 80 labels, from an ImageNet backbone. Each stage starts from the model of the one before.
layers:
  # The backbone: MobileNetV4-Conv-Small. The first layer reads cells of 2x2 pixels.
  - {channels: 32, size: 2}
  - {channels: 32, size: 3, stride: 2}
  - {channels: 32}
  - {channels: 96, size: 3, stride: 2}
  - {channels: 64, name: c3}
  # Inverted bottlenecks at stride 16.
  - {channels: 64, size: 5, depthwise: true, linear: true}
  - {channels: 192}
  - {channels: 192, size: 5, stride: 2, depthwise: true}
  - {channels: 96, linear: true, name: c4a}
  - {channels: 192}
  - {channels: 192, size: 3, depthwise: true}
  - {channels: 96, linear: true, add: c4a, name: c4b}
  - {channels: 192}
  - {channels: 192, size: 3, depthwise: true}
  - {channels: 96, linear: true, add: c4b, name: c4c}
  - {channels: 192}
  - {channels: 192, size: 3, depthwise: true}
  - {channels: 96, linear: true, add: c4c, name: c4d}
  - {channels: 192}
  - {channels: 192, size: 3, depthwise: true}
  - {channels: 96, linear: true, add: c4d, name: c4e}
  - {channels: 96, size: 3, depthwise: true, linear: true}
  - {channels: 384}
  - {channels: 96, linear: true, add: c4e, name: c4f}
  # Inverted bottlenecks at stride 32.
  - {channels: 96, size: 3, depthwise: true, linear: true}
  - {channels: 576}
  - {channels: 576, size: 3, stride: 2, depthwise: true}
  - {channels: 128, linear: true, name: c5a}
  - {channels: 128, size: 5, depthwise: true, linear: true}
  - {channels: 512}
  - {channels: 512, size: 5, depthwise: true}
  - {channels: 128, linear: true, add: c5a, name: c5b}
  - {channels: 512}
  - {channels: 512, size: 5, depthwise: true}
  - {channels: 128, linear: true, add: c5b, name: c5c}
  - {channels: 384}
  - {channels: 384, size: 5, depthwise: true}
  - {channels: 128, linear: true, add: c5c, name: c5d}
  - {channels: 512}
  - {channels: 512, size: 3, depthwise: true}
  - {channels: 128, linear: true, add: c5d, name: c5e}
  - {channels: 512}
  - {channels: 512, size: 3, depthwise: true}
  - {channels: 128, linear: true, add: c5e}
  - {channels: 960}
  # The neck, top-down.
  - {channels: 96, linear: true, name: l5}
  - {channels: 96, size: 5, depthwise: true, linear: true}
  - {channels: 96, add: l5, name: m5}
  - {channels: 96, size: 5, depthwise: true, linear: true}
  - {channels: 96, add: m5, name: p5}
  - {channels: 96, linear: true, from: c4f, add: p5, name: l4}
  - {channels: 96, size: 5, depthwise: true, linear: true}
  - {channels: 96, add: l4, name: m4}
  - {channels: 96, size: 5, depthwise: true, linear: true}
  - {channels: 96, add: m4, name: p4}
  - {channels: 96, linear: true, from: c3, add: p4, name: l3}
  - {channels: 96, size: 5, depthwise: true, linear: true}
  - {channels: 96, add: l3, name: m3}
  - {channels: 96, size: 5, depthwise: true, linear: true}
  - {channels: 96, add: m3, output: true}
  # The neck, bottom-up.
  - {channels: 96, size: 3, stride: 2, depthwise: true, linear: true}
  - {channels: 96, add: p4, name: n4}
  - {channels: 96, size: 5, depthwise: true, linear: true}
  - {channels: 96, add: n4, output: true}
  - {channels: 96, size: 3, stride: 2, depthwise: true, linear: true}
  - {channels: 96, add: p5, name: n5}
  - {channels: 96, size: 5, depthwise: true, linear: true}
  - {channels: 96, add: n5, output: true}
pretrained: mobilenet.weights
subcategories: 1
shared_boxes: true
shards: 2
crops_each: 8
crop_side: 320
relative_steps: true
backbone_layers: 45
learning_rate: 0.006
backbone_learning_rate: 0.2
head_learning_rate: 0.001
weight_decay: 0.02
final_learning_rate: 0.1
final_head_learning_rate: 0.1
warmup: 0.03
ema: 0.05
box_weight: 2
validation: coco-held-out.json
held_out_until: 1
crowd_power: 0.3
label_balance: 0.6
remembered_pictures: 6000
folder_weights: {voc2007: 2.5, coco_yolo: 3, COCO128: 3, Homework2-Caltech101: 0.5, Human_activity_recognition: 0.4,
                 VehicleSegmentation_YOLOv8: 0.4, Level2-FSD: 0.5, test-for-image: 0.3, Houses-dataset: 0.7}
augmentation: {background: 0, mixup: 0, mosaic: 0, tile: 0.92, on_object: 0.75, shrink: 0.2, rotate: 0.15, degrees: 15,
               degrade: 0.1, infrared: 0.04, low_resolution: 0.06, motion_blur: 0.03, compress: 0.06, bad_light: 0.02,
               turn: 0.02, close_up: 0.03}
least_size: 10
largest_size: 300
resolution: 34
native_height: 30
level_step: 5
steps: 7400
---
# The first two layers, which are costly to train, have settled.
steps: 30000
frozen_layers: 2
learning_rate: 0.004
---
steps: 30000
---
steps: 30000
learning_rate: 0.003
---
steps: 30000
learning_rate: 0.002
---
# Each label gets its own boxes, and the rates decay to the end.
steps: 30000
shared_boxes: false
final_learning_rate: 0.02
final_head_learning_rate: 0.02
