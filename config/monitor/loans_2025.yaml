# Tests the model from loans.yaml on a later, synthetic year in which credit scores slide. Run loans.yaml first.
data: ../data/synthetic_loans_later.csv
monitor:
  model: ../../output/loans/model.json
  period: {date: opened, every: quarter}
