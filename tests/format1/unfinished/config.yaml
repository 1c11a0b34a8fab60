name: mixes
recipe: classic
seed: 0
methods: [bp, gwo-bp, gwo-bp-adaboost]
interval: null
data:
  path: ../mixes.csv
  target: [z]
  features: null
  drop: [y]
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
  lags: 0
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
  activation: tanh
  trainer: lm
  epochs: 5
  goal: 1.0e-05
  validation: 0.15
  patience: 6
  rate: 0.01
  batch: auto
  steps: null
  sample: null
  dropout: 0.0
  decay: 0.0
  huber: null
  start: nguyen-widrow
  scaling: minmax
  rank: 0.0
  bins: 0
  log_target: false
  bypass: false
search:
  population: 4
  iterations: 1
  bound: 1.5
  epochs: 3
  fitness: train
  over: [weights]
  start_from: null
boost:
  rule: r2
  learners: 2
  loss: linear
  combine: median
  threshold: 0.1
  power: 2.0
  rate: 1.0
  sampling: resample
  members: null
report:
  language: en
  figures: false
