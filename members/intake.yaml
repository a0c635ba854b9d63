name: intake
description: Opens a credit case, with the deal and the version of the policy that it is judged by.
consumes: [parsed_query]
when: {path: parsed_query.job, is: [memo]}
produces:
  credit_case: iris_wot.credit.assessment:Case
tools: [produce]
rules: iris_wot.jobs.memo.analysts:intake
deterministic: true
