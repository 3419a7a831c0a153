# Stages 1 and 2 learn faces and people together. Stages 3 to 5 go on to `face`, and stage 6 goes from stage 2
# to `person`.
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
subcategories: 2
steps: 43000
learning_rate: 0.005
head_learning_rate: 0.0004
validation: faces-held-out.json
held_out_until: 1
folder_weights: {faces: 1.6, inria: 0.8, scene15: 0.25}
augmentation: {background: 0, mixup: 0, on_object: 0.72, shrink: 0.45, degrees: 22, face_mask: 0.05,
               infrared: 0.06, low_resolution: 0.05, motion_blur: 0.04, close_up: 0.04}
distillation: {13: 0.25, 10: 0.75}
least_size: 11
native_height: 20
min_height_factor: 0.275
---
steps: 29000
learning_rate: 0.003
head_learning_rate: 0.00024
latent_after: 0
distillation: {13: 0.025, 10: 0.075}
---
# Small faces.
steps: 36000
augmentation: {on_object: 0.78, shrink: 0.6}
distillation: {13: 0.005, 10: 0.015}
---
# Crowded faces.
steps: 64000
crop_level: -3
folder_weights: {faces: 2.4}
augmentation: {shrink: 0.4, occlude: 0.3}
---
# Faces in bad light.
steps: 60000
learning_rate: 0.00225
head_learning_rate: 0.00018
held_out_until: 0.8
augmentation: {bad_light: 0.15}
---
steps: 45000
learning_rate: 0.003
head_learning_rate: 0.00024
validation: voc-held-out.json
folder_weights: {faces: 0.7, inria: 1.2, scene15: 0.4}
augmentation: {on_object: 0.72, shrink: 0.45, rotate: 0.2, degrees: 12, occlude: 0, bad_light: 0, copy_paste: 0.5}
distillation: {13: 0.04, 10: 0.12}
least_size: 20
crop_level: -1
native_height: 44
min_height_factor: 0.8
level_step: 5
