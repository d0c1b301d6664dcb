{# The start of every query: scores, with their counts of positives and negatives. #}
WITH {{ step("scored") }} AS {{ "NOT MATERIALIZED " if shortcut }}(
    SELECT
{% for column in by %}
        t.{{ column }} AS segment_{{ loop.index }},
{% endfor %}
        t.{{ label }} = {{ positive }} AS is_positive,
        t.{{ score }} AS score
    FROM {{ table }} AS t
),
{% if shortcut %}
{% include shortcut %}
{% endif %}
{{ step("counted") }} AS (
    SELECT
        {{ segments }}score,
{% if ungrouped %}
        -- Scores seldom repeat here, and the window below takes tied rows together.
        CAST(is_positive AS INTEGER) AS pos,
        CAST(NOT is_positive AS INTEGER) AS neg
{% else %}
        COUNT(*) FILTER (WHERE is_positive) AS pos,
        COUNT(*) - COUNT(*) FILTER (WHERE is_positive) AS neg
{% endif %}
{% if bucket %}
        -- Ranges of scores, so that no one machine has to sort them all.
        , {{ bucket }} AS bucket
{% endif %}
    FROM {{ "placed" if shortcut else step("scored") }}
{% if not ungrouped %}
    GROUP BY {{ segments }}score
{% endif %}
),
