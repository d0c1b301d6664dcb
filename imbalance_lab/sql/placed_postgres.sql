-- Only a score's place among the positives' scores matters, and places are few.
levels AS MATERIALIZED (
    SELECT ARRAY(SELECT DISTINCT score FROM scored WHERE is_positive ORDER BY score)
),
searched AS (
    SELECT *, width_bucket(score, (TABLE levels)) AS place FROM scored
    -- The empty half keeps the planner from searching twice for each row, and hides
    -- the statistics by which it would expect as many places as scores.
    UNION ALL SELECT *, 0 FROM scored WHERE FALSE
),
placed AS (
    SELECT
        {{ segments }}is_positive,
        2 * place - CASE score WHEN (TABLE levels)[place] THEN 1 ELSE 0 END AS score
    FROM searched
),
