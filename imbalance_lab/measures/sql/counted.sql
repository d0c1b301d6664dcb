{# The start of every query: each score's count of positives and of negatives. #}
WITH scored AS {{ "NOT MATERIALIZED " if shortcut }}(
    SELECT
{% for column in by %}
        t.{{ column }} AS segment_{{ loop.index }},
{% endfor %}
        CASE WHEN t.{{ label }} = {{ positive }} THEN 1 ELSE 0 END AS pos,
        t.{{ score }} AS score
    FROM {{ table }} AS t
),
{% if shortcut %}
{% include shortcut %}
{% endif %}
counted AS (
    SELECT
        {{ segments }}score, SUM(pos) AS pos, COUNT(*) - SUM(pos) AS neg
{% if bucket %}
        -- Ranges of scores, so that no one machine has to sort them all.
        , {{ bucket }} AS bucket
{% endif %}
    FROM {{ "placed" if shortcut else "scored" }}
    GROUP BY {{ segments }}score
),
