name: ratios
description: Computes a deal's ratios against the policy, a remedy for each breach, and the downside case.
consumes: [credit_case]
produces:
  ratio_analysis: iris_wot.credit.ratios:Analysis
tools: [produce]
rules: iris_wot.jobs.memo.analysts:ratios
deterministic: true
skill: credit-ratios
