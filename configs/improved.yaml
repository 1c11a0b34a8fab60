# An improved GWO, and the ablation of its parts, at equal budgets.
# `gwoboost compare` tries them on the table, and `gwoboost functions` on 13 benchmark functions.
data:
  path: ../data/boston.csv
  target: MEDV
optimisers:
  TGWO: {start: tent}
  CGWO: {schedule: cosine}
  LGWO: {levy: true}
  TCLGWO: {start: tent, schedule: cosine, levy: true}
methods: [bp, gwo-bp, TGWO-bp, CGWO-bp, LGWO-bp, TCLGWO-bp, TCLGWO-bp-adaboost]
main: TCLGWO-bp-adaboost
