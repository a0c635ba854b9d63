format: 1
name: banking-report
mission: >
  Answer a banking question with a report whose every figure is computed from the governed warehouse and checked,
  or say why it cannot be answered.
goal: [compliance_result]
document: report_html.html
guidance: Compliance sees the rendered report last, and sends a faulty one back to its author.
