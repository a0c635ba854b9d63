format: 1
name: banking-report
mission: >
  Answer a banking request with a document whose every figure is computed by code and checked, or say why it cannot be
  answered. The document is a report on one question, a credit memo on a deal, a pack of several reports, an
  explanation of why a figure moved, or the tie-out of a paper that was sent.
goal: [compliance_result]
document: report_html.html
guidance: >
  Interpret routes each request to the one member whose `when` names its job. Every job's branch ends by producing
  data_result and data_summary, and then leads to the same author. Compliance sees the rendered document last, and sends
  a faulty one back to that author.
