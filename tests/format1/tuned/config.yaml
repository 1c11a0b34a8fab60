name: expected
recipe: tuned
seed: 0
methods: [gwo-bp-adaboost, persistence]
interval: 0.8
data:
  path: ../expected.csv
  target: null
  features: null
  drop: []
  categorical: []
  sheet: null
  cells: null
  header: auto
  transpose: false
  encoding: null
  decimal: null
  missing: skip
  time: null
  day_first: null
  calendar: true
  lags: 2
  horizon: 1
  known_ahead: []
split:
  kind: auto
  test: 0.2
  seed: null
  test_path: null
  test_sheet: null
bp:
  hidden: [3]
  activation: relu
  trainer: adam
  epochs: 10
  goal: 0.0
  validation: 0.0
  patience: 6
  rate: 0.006
  batch: auto
  steps: 20000
  sample: 10000
  dropout: 0.03
  decay: 0.1
  huber: 0.3
  start: small
  scaling: standard
  rank: 0.5
  bins: 48
  log_target: false
  bypass: true
search:
  population: 3
  iterations: 1
  bound: 1.5
  epochs: 80
  fitness: validation
  over: [trainer, activation, rate, decay, dropout, huber, rank, bins, log_target, bypass]
  start_from: null
boost:
  rule: r2
  learners: 3
  loss: linear
  combine: mean
  threshold: 0.1
  power: 2.0
  rate: 0.02
  sampling: weights
  members: null
report:
  language: en
  figures: false
