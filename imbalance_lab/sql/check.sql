{# Four groups are enough to show a third label beside NULL. #}
SELECT t.{{ label }}, COUNT(*), COUNT(CASE WHEN {{ rankable }} THEN 1 END)
FROM {{ table }} AS t
GROUP BY 1
ORDER BY 1 NULLS FIRST
LIMIT 4
