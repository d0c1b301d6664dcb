{% include "counted.sql" %}
{{ step("running") }} AS (
    SELECT
        {{ "bucket, " if bucket }}score,
        SUM(pos) OVER down_to_here AS tp,
        SUM(neg) OVER down_to_here AS fp
    FROM {{ step("counted") }}
    WINDOW down_to_here AS ({{ partition }}ORDER BY score DESC)
),
{% if bucket %}
-- Each bucket starts from the totals of those above it. These few rows can share a
-- machine; the SIGN, always 1, spares Spark's warning about that.
{{ step("totals") }} AS (
    SELECT
        bucket,
        (SUM(pos) OVER down_to_here) - pos AS tp_above,
        (SUM(neg) OVER down_to_here) - neg AS fp_above,
        SUM(pos) OVER (PARTITION BY SIGN(bucket + 1)) AS positives,
        SUM(neg) OVER (PARTITION BY SIGN(bucket + 1)) AS negatives
    FROM (SELECT bucket, SUM(pos) AS pos, SUM(neg) AS neg FROM {{ step("counted") }} GROUP BY bucket)
    WINDOW down_to_here AS (PARTITION BY SIGN(bucket + 1) ORDER BY bucket DESC)
)
{% else %}
{{ step("totals") }} AS (SELECT SUM(pos) AS positives, SUM(neg) AS negatives FROM {{ step("counted") }})
{% endif %}
SELECT
    score AS threshold,
    CAST(fp{{ " + fp_above" if bucket }} AS {{ double }}) / NULLIF(negatives, 0) AS fpr,
    CAST(tp{{ " + tp_above" if bucket }} AS {{ double }}) / NULLIF(positives, 0) AS tpr
FROM {{ step("running") }} {{ "JOIN totals USING (bucket)" if bucket else "CROSS JOIN " ~ step("totals") }}
ORDER BY threshold DESC
