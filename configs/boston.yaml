# The default recipe on the Boston housing table. Only data.path is required.
# For the method exactly as published, see article.yaml.
data:
  path: ../data/boston.csv
  target: MEDV
split:
  test: 0.2
methods: [bp, gwo-bp, gwo-bp-adaboost]
