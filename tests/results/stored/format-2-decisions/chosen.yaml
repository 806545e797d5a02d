# The model that the search chose. This config gives it again with no search, so copy it, edit it and schedule it.
# Check that each predictor is known before the outcome is, and that you may use it.
# Keep `chosen_among` while the data are those that the search saw: it makes the report allow for the search.
outcome: bad
scorecard: {cutoff: 500, round: True}
grades: {A: 0.2, B: 0.4, C: 1}
fairness: [owner]
amount: income
model: {chosen_among: 3}
predictors:
  income: {bins: [38100], trend: falling}  # it improves the fit
  age: {bins: [34], trend: falling}  # it improves the fit
  region: {}  # it improves the fit
