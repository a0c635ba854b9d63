name: tie
description: Holds each number of a committee's paper against the warehouse, within the requester's scope.
consumes: [parsed_query]
when: {path: parsed_query.job, is: [tieout]}
produces:
  data_result: iris_wot.warehouse.result:DataResult
  data_summary: iris_wot.jobs.tieout.fields:TieOutSummary
tools: [iris_wot.jobs.tieout.member:tie_numbers]
# It is not deterministic: its rules may ask a model to propose ties for what they leave, and then check each one.
rules: iris_wot.jobs.tieout.member:rules
