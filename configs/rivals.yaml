# GWO-BP-AdaBoost beside the models that a reviewer will ask about. Each tunes itself inside the training rows.
# Add xgboost to the list after `pip install ".[xgboost]"`.
data:
  path: ../data/concrete.xlsx
  target: strength
methods: [ridge, pls, svr, elm, gaussian-process, random-forest, gradient-boosting, bp, gwo-bp, gwo-bp-adaboost]
