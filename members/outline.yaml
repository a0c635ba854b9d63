name: outline
description: Splits a pack into the queries of its sections and limits, all on one version of the data.
consumes: [parsed_query]
when: {path: parsed_query.job, is: [pack]}
produces:
  orders: iris_wot.jobs.pack.sections:Orders
splits: orders
tools: [produce]
rules: iris_wot.jobs.pack.sections:outline
deterministic: true
