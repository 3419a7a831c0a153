# VOC's twenty labels, on the base widened by half.
widen: true
shards: 2
crops_each: 8
weight_decay: 0.05
final_learning_rate: 0
warmup: 0.005
latent_after: 0.1
ema: 0.033
crowd_power: 0.5
box_weight: 1
teacher_maps: teacher-maps
subcategories: 1
steps: 27000
learning_rate: 0.005
head_learning_rate: 0.0004
validation: voc-held-out.json
held_out_until: 0.8
folder_weights: {faces: 0.5, inria: 0.4, scene15: 0.4}
augmentation: {background: 0, mixup: 0, on_object: 0.6, shrink: 0.25, rotate: 0.3, degrade: 0.12,
               infrared: 0.06, low_resolution: 0.05, motion_blur: 0.04, close_up: 0.04}
distillation: {13: 0.8, 10: 2.4}
least_size: 22
level_step: 2
