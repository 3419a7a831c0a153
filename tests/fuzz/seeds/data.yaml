path: ../sets/pets
train: [images/train, more.txt]
val: images/val
names:
  0: cat
  3: "dog"
