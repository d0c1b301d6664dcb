-- Only a score's place among the positives' scores matters, and places are few.
levels AS (
    SELECT score, CAST(ROW_NUMBER() OVER (ORDER BY score) AS INTEGER) AS place
    FROM (SELECT DISTINCT score FROM scored WHERE is_positive)
),
placed AS (
    SELECT
        {{ segments }}is_positive,
        COALESCE(2 * place - CAST(scored.score = levels.score AS INTEGER), 0) AS score
    FROM scored ASOF LEFT JOIN levels ON scored.score >= levels.score
),
