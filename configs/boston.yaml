# The classic recipe on the Boston housing table. Only data.path is required.
# For the lowest error instead of the published method, add `recipe: tuned`.
data:
  path: ../data/boston.csv
  target: MEDV
split:
  test: 0.2
methods: [bp, gwo-bp, gwo-bp-adaboost]
