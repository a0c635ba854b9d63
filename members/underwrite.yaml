name: underwrite
description: Joins a deal's ratios and its KYC, and applies the policy to reach the recommended verdict.
consumes: [credit_case, ratio_analysis, ownership]
produces:
  data_result: iris_wot.warehouse.result:DataResult
  data_summary: iris_wot.credit.assessment:Assessment
tools: [produce]
rules: iris_wot.jobs.memo.analysts:underwrite
deterministic: true
