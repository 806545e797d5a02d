# Tests the model from loans.yaml on a later, synthetic year in which scores slide and defaults rise. Run loans.yaml first.
data: ../data/synthetic_loans_later.csv
monitor:
  model: ../../output/loans/model.json
  period: {date: opened, every: quarter}
  window: 0 days    # Every outcome in this file is complete.
