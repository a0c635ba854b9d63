name: fetch
description: Reads the governed warehouse for a parsed query, within the requester's scope.
consumes: [parsed_query]
# A query that names no job is a report's.
when: {path: parsed_query.job, is: [null, report]}
produces:
  data_result: iris_wot.warehouse.result:DataResult
  data_summary: iris_wot.warehouse.result:DataSummary
tools: [iris_wot.jobs.fetch:fetch_warehouse]
rules: iris_wot.jobs.fetch:rules
deterministic: true
skill: fetch
prompt: |
  You are the data steward of a bank's reporting team. Every figure in a report comes from your reading of the
  warehouse. Call fetch_warehouse once: it compiles the parsed query, applies the requester's scope and produces both
  fields. You write no SQL and no number yourself.
