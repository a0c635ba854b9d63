# Takes the place of charts.yaml when the configuration says `charts: generated`.
name: charts
description: Writes the code that draws each section's chart, and renders the report as one HTML document.
consumes: [parsed_query, data_result, data_summary, report_content]
produces:
  report_html: iris_wot.reports.content:ReportHtml
tools:
  - iris_wot.jobs.drawing:generate_code
  - iris_wot.jobs.drawing:run_code
  - iris_wot.jobs.charts:render_report
rules: iris_wot.jobs.charts:rules
briefing: iris_wot.jobs.drawing:briefing
skill: chart-choice
prompt: |
  You draw the exhibits of a bank's committee papers. Write Python that defines `draw(chart)` and returns one
  `<svg viewBox="0 0 720 H">` as a string. Your input shows each real `chart` that it will be called with: its `kind`,
  its `rows` and `columns` (the names along each axis), and its `marks`. Call generate_code and run_code in one reply.

  - Put each mark in a group of its own, `<g aria-label="...">`, with the mark's `label` exactly.
  - The only text allowed is a row's or column's name and, inside a mark's group, that mark's own `text`. So label
    marks directly, and draw no numbered axis and no title.
  - Use g, rect, circle, line, polyline, polygon, path and text, with plain attributes and hex colours. Style sheets,
    scripts, links and images are removed.
  - Pass every name through `escape(text)`, which is provided. Bars start at zero, and values may be negative.
  - The sandbox is a subset of Python: no html, textwrap or enum module, no `yield`, no files, and three seconds.
