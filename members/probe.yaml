name: probe
description: Cuts a change by every remaining dimension, within the group that the investigation has come to.
consumes: [parsed_query, trail]
produces:
  survey: iris_wot.jobs.explanation.trail:Survey
tools: [iris_wot.jobs.explanation.probe:survey_cuts]
rules: iris_wot.jobs.explanation.probe:rules
deterministic: true
