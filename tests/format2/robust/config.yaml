name: table
recipe: robust
seed: 0
methods: [ridge, bp, gwo-bp-adaboost]
main: null
refit: true
optimisers: {}
interval: 0.8
data:
  path: ../table.csv
  sheet: null
  cells: null
  header: auto
  transpose: false
  encoding: null
  decimal: null
  day_first: null
  missing_values: []
  unroll: false
  target: [y, z]
  features: null
  drop: []
  categorical: []
  missing: auto
  time: null
  group: null
  calendar: true
  lags: 0
  horizon: 1
  backtest: 0
  select: false
  known_ahead: []
split:
  kind: auto
  test: 0.2
  seed: null
  folds: null
  twins: together
  test_path: null
  test_sheet: null
  test_variables: null
bp:
  hidden: auto
  activation: tanh
  trainer: lm
  epochs: 8
  goal: 0.0
  validation: 0.0
  patience: 6
  rate: 0.01
  batch: auto
  steps: null
  sample: 10000
  dropout: 0.0
  decay: auto
  huber: null
  start: small
  scaling: balanced
  rank: 0.5
  bins: 0
  log_target: false
  bypass: true
  tame: true
search:
  population: 4
  iterations: 1
  bound: 1.0
  epochs: 4
  fitness: validation
  over: [weights, relevance, decay, rank, log_target]
  start_from: null
boost:
  rule: r2
  learners: 2
  loss: linear
  combine: mean
  threshold: 0.1
  power: 2.0
  rate: 0.05
  together: 4
  sampling: weights
  members: null
report:
  language: auto
  figures: false
  chapter: null
  figure_width: 16.0
  dpi: 300
  formats: [png, svg]
  sweep: null
