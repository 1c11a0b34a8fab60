# Seven optimisers with the same first population and the same number of fitness evaluations.
data:
  path: ../data/boston.csv
  target: MEDV
methods: [bp, random-bp, ga-bp, pso-bp, woa-bp, sparrow-bp, igwo-bp, gwo-bp]
