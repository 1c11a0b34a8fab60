# What each part adds: random-bp is the control for the search, and -average the control for boosting.
# Run it with `gwoboost compare`; add `--set recipe=tuned` for the same question under that recipe.
data:
  path: ../data/boston.csv
  target: MEDV
methods: [bp, random-bp, gwo-bp, bp-average, bp-adaboost, random-bp-adaboost, gwo-bp-average, gwo-bp-adaboost]
