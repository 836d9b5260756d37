-- No call or token appears or vanishes in the joins to timeline, day, team and rate.
{{ calls_against_totals(timestamp_at(0)) }}
