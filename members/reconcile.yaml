name: reconcile
description: Reads the cuts that an investigation chose, and works out contributions that add up to the change.
consumes: [parsed_query, trail]
produces:
  data_result: iris_wot.warehouse.result:DataResult
  data_summary: iris_wot.jobs.parts:MultipartSummary
tools: [iris_wot.jobs.explanation.reconcile:reconcile_change]
rules: iris_wot.jobs.explanation.reconcile:rules
deterministic: true
