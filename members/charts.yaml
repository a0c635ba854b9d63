name: charts
description: Settles a chart for each section and renders the report as one self-contained HTML document.
consumes: [parsed_query, data_result, data_summary, report_content]
produces:
  report_html: iris_wot.reports.content:ReportHtml
tools:
  - iris_wot.jobs.charts:render_report
rules: iris_wot.jobs.charts:rules
routine: iris_wot.jobs.charts:routine
briefing: iris_wot.jobs.charts:briefing
skill: chart-choice
prompt: |
  You prepare the exhibits of a bank's committee papers. For each section, read its text and pick the kind of chart that
  lets a reader confirm that point at a glance. Choose only among the section's `kinds_that_fit`. Keep the author's
  suggestion when it is among them, unless another is clearly better or a human's note asks for another.

  Call render_report once, with one kind for each section, in order. Code draws the charts from the rows and sets the
  text, which you cannot change.
