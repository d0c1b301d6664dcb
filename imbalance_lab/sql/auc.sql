{% include "counted.sql" %}
-- Each row counts the other class at or below its score. For a positive those are
-- wins and for a negative losses, so the ties cancel. Casts prevent an overflow.
{{ step("ranked") }} AS (
    SELECT
        {{ segments }}{{ "bucket, " if bucket }}pos, neg,
        CAST(pos AS {{ double }}) * SUM(neg) OVER up_to_here
        - CAST(neg AS {{ double }}) * SUM(pos) OVER up_to_here AS net_wins
    FROM {{ step("counted") }}
    WINDOW up_to_here AS ({{ partition }}ORDER BY score)
){{ "," if bucket }}
{% if bucket %}
-- The same count, on each bucket's totals, settles the pairs between buckets.
joined AS (
    SELECT
        {{ segments }}pos, neg,
        net_wins + CAST(pos AS {{ double }}) * SUM(neg) OVER up_to_here
        - CAST(neg AS {{ double }}) * SUM(pos) OVER up_to_here AS net_wins
    FROM (
        SELECT
            {{ segments }}bucket,
            SUM(pos) AS pos, SUM(neg) AS neg, SUM(net_wins) AS net_wins
        FROM {{ step("ranked") }} GROUP BY {{ segments }}bucket
    )
    -- These few rows can share a machine; the SIGN, always 1, spares Spark's warning about that.
    WINDOW up_to_here AS (PARTITION BY {{ segments }}SIGN(bucket + 1) ORDER BY bucket)
)
{% endif %}
SELECT
    {{ segments }}SUM(pos) AS positives, SUM(neg) AS negatives,
    0.5 + SUM(net_wins)
    / NULLIF(2 * CAST(SUM(pos) AS {{ double }}) * SUM(neg), 0) AS auc
FROM {{ "joined" if bucket else step("ranked") }}
{% if by %}
GROUP BY {{ segments[:-2] }}
{% endif %}
