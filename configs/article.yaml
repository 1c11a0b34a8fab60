# GWO-BP-AdaBoost as the article has it: 30 wolves, 50 iterations, and the training error as fitness.
recipe: classic
data:
  path: ../data/boston.csv
  target: MEDV
methods: [bp, gwo-bp, gwo-bp-adaboost]
