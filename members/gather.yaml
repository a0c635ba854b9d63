name: gather
description: Puts a pack's parts together, and holds each of its limits against them.
consumes: [parsed_query, parts]
produces:
  data_result: iris_wot.warehouse.result:DataResult
  data_summary: iris_wot.jobs.parts:MultipartSummary
tools: [iris_wot.jobs.pack.sections:assess_limits]
rules: iris_wot.jobs.pack.sections:gather
deterministic: true
