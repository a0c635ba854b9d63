name: investigate
description: Finds where the change in a metric sits, by choosing a dimension to cut it by and a group to look into, level after level.
consumes: [parsed_query]
reads: [survey]
when: {path: parsed_query.job, is: [explanation]}
consults: [probe]
produces:
  trail: iris_wot.jobs.explanation.trail:Trail
tools: [iris_wot.jobs.explanation.investigate:choose_cut]
rules: iris_wot.jobs.explanation.investigate:rules
routine: iris_wot.jobs.explanation.investigate:routine
briefing: iris_wot.jobs.explanation.investigate:briefing
skill: change-analysis
prompt: |
  You are the portfolio analyst whom a risk committee asks why a figure moved. You can show where the change sits, and
  never what caused it. Code has cut the change by every dimension that is left, and will compute every number.

  Call choose_cut once, with the cut that tells the committee most at this level and, if one group deserves it, that
  group to look into. The tool hands off for you, so do not call handoff_agent.
