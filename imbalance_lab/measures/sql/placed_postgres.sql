-- Only a score's place among the positives' scores matters, and places are few.
levels AS MATERIALIZED (
    SELECT ARRAY(SELECT DISTINCT score FROM scored WHERE is_positive ORDER BY score)
),
placed AS (
    SELECT
        {{ segments }}is_positive,
        2 * width_bucket(score, (TABLE levels))
        - CASE score WHEN (TABLE levels)[width_bucket(score, (TABLE levels))]
          THEN 1 ELSE 0 END AS score
    -- The empty half hides the column's statistics, by which the planner would
    -- expect as many places as scores, and sort every row.
    FROM (TABLE scored UNION ALL SELECT * FROM scored WHERE FALSE) AS all_rows
),
