# Li & Zhu's (2013) BP-AdaBoost on Concrete: 1,000 training and 30 test rows.
# The ten members are our substitute for the paper's table 4; see docs/methods.md.
recipe: classic
data:
  path: ../data/concrete.xlsx
  target: strength
split:
  test: 30
methods: [bp, bp-average, bp-adaboost]
boost:
  rule: rt
  learners: 10
  members:
    - {hidden: 6, activation: tansig, trainer: trainlm}
    - {hidden: 7, activation: logsig, trainer: traingdx}
    - {hidden: 8, activation: tansig, trainer: trainlm}
    - {hidden: 9, activation: logsig, trainer: traingda}
    - {hidden: 10, activation: tansig, trainer: traingdm}
    - {hidden: 11, activation: logsig, trainer: trainlm}
    - {hidden: 12, activation: tansig, trainer: traingdx}
    - {hidden: 13, activation: logsig, trainer: trainlm}
    - {hidden: 14, activation: tansig, trainer: traingda}
    - {hidden: 15, activation: logsig, trainer: traingdm}
