# The smallest config. The data are synthetic.
data: data/synthetic_payments.csv
outcome: fraud
predictors: [day, channel, minutes]
