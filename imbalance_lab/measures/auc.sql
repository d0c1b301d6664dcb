-- Count the pairs in which the positive outscores the negative; a tie is half.
-- Subqueries, not WITH, whose names could hide the caller's table.
SELECT
    SUM(positives * (negatives_up_to_here - negatives / 2))
    / (SUM(positives) * SUM(negatives))
FROM (
    SELECT
        -- Cast before multiplying: products of counts can overflow an integer.
        CAST(positives AS DOUBLE) AS positives,
        CAST(total - positives AS DOUBLE) AS negatives,
        SUM(total - positives) OVER (
            ORDER BY score ROWS UNBOUNDED PRECEDING
        ) AS negatives_up_to_here
    FROM (
        SELECT
            t.{score} AS score,
            COUNT(*) FILTER (WHERE t.{label} = ?) AS positives,
            COUNT(*) AS total
        FROM {table} AS t
        GROUP BY t.{score}
    ) AS by_score
) AS ranked
