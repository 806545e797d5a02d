-- The odds of “bad = 1”: the probability of “bad = 1”.
-- Written by oddsreport 0.3.0 from the model.json whose SHA-256 is 0454b7121493da96a4a09846ea4af3b660a31dd7665e4eb2706eaf0d307ba40c.
-- A row with a level, code or blank that development never saw gets no score.
WITH
-- The columns that the model reads. Text is trimmed, and in lower case
w_step_1 AS MATERIALIZED (
SELECT
  t.rowid AS w_row,
  LOWER(TRIM(CAST(t."owner" AS TEXT))) AS w1_owner_read
FROM "t" t
),
-- Values that stand for a blank
w_step_2 AS MATERIALIZED (
SELECT
  t.*,
  CASE WHEN w1_owner_read = '' THEN NULL ELSE w1_owner_read END AS w1_owner_value
FROM w_step_1 t
),
-- Each level or bin; -1 is a blank, and -2 a new level. Each number, filled
w_step_3 AS MATERIALIZED (
SELECT
  t.*,
  -- owner: 0 = no; 1 = yes
  CASE
    WHEN w1_owner_value IS NULL THEN -1
    WHEN w1_owner_value IN ('0', 'no', 'false', '0.0', '0.00') THEN 0
    WHEN w1_owner_value IN ('1', 'yes', 'true', '1.0', '1.00') THEN 1
    ELSE -2
  END AS w1_owner_place
FROM w_step_2 t
),
-- What each term adds to the log-odds
w_step_4 AS MATERIALIZED (
SELECT
  t.*,
  -- owner
  CASE WHEN w1_owner_place = 1 THEN -0.38895075302281285e0 ELSE 0 END AS w1_owner_term,
  -- 0 where the row holds something that development never saw
  CASE WHEN w1_owner_value IS NULL THEN 0 WHEN w1_owner_place = -2 THEN 0 ELSE 1 END AS w_scored
FROM w_step_3 t
),
-- The log-odds, the points, and what each predictor adds beyond its average
w_step_5 AS MATERIALIZED (
SELECT
  t.*,
  CASE WHEN w_scored = 1 THEN -0.855116508505001e0 + w1_owner_term END AS w_log_odds,
  CASE
    WHEN w_scored = 1 THEN -28.85390081777927e0 * (-0.855116508505001e0 + w1_owner_term) + 487.1228762045055e0
  END AS w_points,
  CASE WHEN w_scored = 1 THEN w1_owner_term + 0.1912341202362163e0 ELSE 0 END AS w1_owner_adds,
  CASE
    WHEN w1_owner_place IN (0, -2) THEN 'owner is no'
    WHEN w1_owner_place = 1 THEN 'owner is yes'
    WHEN w1_owner_place = -1 THEN 'owner is not known'
  END AS w1_owner_reason
FROM w_step_4 t
),
-- The most that a predictor adds, for reason 1
w_step_6 AS MATERIALIZED (
SELECT
  t.*,
  MAX(0, w1_owner_adds) AS w_most_1
FROM w_step_5 t
),
-- Which predictor that is
w_step_7 AS MATERIALIZED (
SELECT
  t.*,
  CASE WHEN w_most_1 <= 1e-09 THEN 0 WHEN w1_owner_adds = w_most_1 THEN 1 ELSE 0 END AS w_which_1
FROM w_step_6 t
)
SELECT
  t.*,
  CAST(CASE WHEN w_log_odds < -700 THEN 0 WHEN w_log_odds > 700 THEN 1 ELSE CAST(1 AS REAL) / (1 + EXP(0 - w_log_odds)) END AS REAL) AS probability,
  CAST(CASE WHEN w_points < 510 AND w_points > 509.99e0 THEN 509.99e0 ELSE CAST(FLOOR(w_points * 100 + 0.5e0) AS REAL) / 100 END AS REAL) AS points,
  -- Probabilities below: A 0.3, B 1
  CASE WHEN w_log_odds IS NULL THEN NULL WHEN w_log_odds < -0.8472978603872037e0 THEN 'A' ELSE 'B' END AS grade,
  CASE WHEN w_points IS NULL THEN 'refer' WHEN w_points < 510 THEN 'decline' ELSE 'accept' END AS decision,
  CASE WHEN w_which_1 = 1 THEN w1_owner_reason END AS reason_1,
  CAST(NULL AS TEXT(1)) AS reason_2,
  CAST(NULL AS TEXT(1)) AS reason_3,
  CAST(NULL AS TEXT(1)) AS reason_4
FROM "t" t LEFT JOIN w_step_7 ON w_row = t.rowid
