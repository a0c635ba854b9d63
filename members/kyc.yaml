name: kyc
description: Looks through the borrower's holdings to its beneficial owners, and raises each KYC finding.
consumes: [credit_case]
produces:
  ownership: iris_wot.credit.ownership:Ownership
tools: [produce]
rules: iris_wot.jobs.memo.analysts:kyc
deterministic: true
skill: ownership
