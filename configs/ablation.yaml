# What each part adds: random-bp is the control for the search, and -average the control for boosting.
# Run it with `gwoboost compare`; add `--set recipe=classic` for the same question under the article's recipe.
data:
  path: ../data/boston.csv
  target: MEDV
methods: [bp, random-bp, gwo-bp, bp-average, bp-adaboost, random-bp-adaboost, gwo-bp-average, gwo-bp-adaboost]
