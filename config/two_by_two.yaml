# A two-by-two table of counts. The figures are synthetic.
title: Reminders and missed payments (synthetic data)
data: data/synthetic_reminders.csv
outcome: {column: missed, trials: accounts, label: a missed payment}
predictors:
  reminder:
    reference: not sent
    levels: {sent: with a reminder, not sent: without one}
