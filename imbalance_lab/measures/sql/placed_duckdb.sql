-- Only a score's place among the positives' scores matters, and places are few.
levels AS (
    SELECT score, ROW_NUMBER() OVER (ORDER BY score) AS place
    FROM (SELECT DISTINCT score FROM scored WHERE pos = 1)
),
placed AS (
    SELECT
        {{ segments }}pos,
        COALESCE(2 * place - CAST(scored.score = levels.score AS INTEGER), 0) AS score
    FROM scored ASOF LEFT JOIN levels ON scored.score >= levels.score
),
