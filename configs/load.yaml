# Hourly electricity demand in Victoria, Australia, forecast one hour ahead.
data:
  path: ../data/load.csv
  time: time
  target: demand
  lags: [1, 2, 3, 24, 25, 168, 169]
  horizon: 1
methods: [bp, gwo-bp, gwo-bp-adaboost, persistence]
