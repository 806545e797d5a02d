# Writes answers.json from the synthetic loans, with none of oddsreport's code. From the project's folder:
#   Rscript tests/reference/answers.R
# It needs the packages pROC, sandwich and jsonlite.
suppressMessages({library(pROC); library(sandwich); library(jsonlite)})

loans <- read.csv("config/data/synthetic_loans.csv")
loans$y <- as.integer(loans$status == "Defaulted")
loans$housing <- relevel(factor(loans$housing), "mortgage")
loans$month <- substr(loans$opened, 1, 7)
early <- loans[loans$opened < "2024-07-01", ]
late <- loans[loans$opened >= "2024-07-01", ]
exact <- glm.control(epsilon = 1e-13, maxit = 100)
fit <- glm(y ~ score + late_payments + housing, binomial, early, control = exact)
level <- 0.9
z <- qnorm(0.5 + level / 2)
threshold <- 0.2

ratio <- function(model, term, covariance = vcov(model)) {
  unname(exp(coef(model)[term] + c(0, -z, z) * sqrt(covariance[term, term])))
}
average <- function(column, value) mean(predict(fit, replace(early, column, value), type = "response"))
ranking <- function(model, data) roc(data$y, predict(model, data), direction = "<", levels = 0:1)

performance <- function(data) {
  p <- predict(fit, data, type = "response")
  curve <- ranking(fit, data)
  flagged <- p >= threshold
  list(
    auc = as.numeric(ci.auc(curve, conf.level = level))[c(2, 1, 3)],
    gini = 2 * as.numeric(auc(curve)) - 1,
    ks = max(curve$sensitivities + curve$specificities - 1),
    brier = mean((p - data$y)^2),
    log_loss = -mean(dbinom(data$y, 1, p, log = TRUE)),
    mean_probability = mean(p),
    precision = mean(data$y[flagged]),
    recall = mean(flagged[data$y == 1]),
    accuracy = mean(flagged == data$y)
  )
}

counts <- table(early$housing, early$y)
shares <- prop.table(counts, 2)
evidence <- log(shares[, "0"] / shares[, "1"])
was <- prop.table(table(early$housing))
now <- prop.table(table(late$housing))
smaller <- update(fit, . ~ . - score)

# Obuchowski's (1997) variance of the AUC, with months as clusters.
scores <- predict(fit, early)
wins <- outer(scores[early$y == 1], scores[early$y == 0], function(a, b) (a > b) + (a == b) / 2)
part <- numeric(nrow(early))
part[early$y == 1] <- (rowMeans(wins) - mean(wins)) / nrow(wins)
part[early$y == 0] <- (colMeans(wins) - mean(wins)) / ncol(wins)
by_month <- tapply(part, early$month, sum)

# The log-F(1,1) penalty is one more record, with half an event, that has only the separated column.
early$vip <- as.integer(early$y == 0 & early$amount %% 3700 == 0)
columns <- model.matrix(~ score + vip, early)
augmented <- function(x, offset = NULL) suppressWarnings(
  glm.fit(x, c(early$y, 0.5), family = binomial(), offset = offset, control = exact)
)
columns <- rbind(columns, c(0, 0, 1))
top <- augmented(columns)
fall <- function(b) augmented(columns[, 1:2], b * columns[, 3])$deviance - top$deviance
bound <- function(side) uniroot(function(b) fall(b) - z^2, top$coefficients[3] + sort(c(0, side * 20)), tol = 1e-10)$root

write_json(list(
  coefficients = unname(summary(fit)$coefficients[, c(1, 2, 4)]),
  log_likelihood = as.numeric(logLik(fit)),
  aic = AIC(fit),
  renters = list(
    adjusted = ratio(fit, "housingrent"),
    unadjusted = ratio(glm(y ~ housing, binomial, early, control = exact), "housingrent"),
    clustered = ratio(fit, "housingrent", vcovCL(fit, cluster = early$month, type = "HC0")),
    before = average("housing", "mortgage"),
    after = average("housing", "rent")
  ),
  score_averages = list(`647` = average("score", 647), `714` = average("score", 714)),
  performance = list(development = performance(early), validation = performance(late)),
  weight_of_evidence = as.list(evidence),
  information_value = sum((shares[, "0"] - shares[, "1"]) * evidence),
  psi = sum((now - was) * log(now / was)),
  challenger = list(
    auc = as.numeric(auc(ranking(smaller, late))),
    delong_p_value = roc.test(ranking(smaller, late), ranking(fit, late))$p.value,
    chi2 = deviance(smaller) - deviance(fit)
  ),
  clustered_auc_error = sqrt(sum(by_month^2) * length(by_month) / (length(by_month) - 1)),
  penalised = list(
    odds_ratio = unname(exp(c(top$coefficients[3], bound(-1), bound(1)))),
    p_value = pchisq(fall(0), 1, lower.tail = FALSE),
    score = unname(top$coefficients[2])
  )
), "tests/reference/answers.json", auto_unbox = TRUE, digits = I(12), pretty = TRUE)
