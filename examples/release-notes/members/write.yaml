name: write
description: Writes one section.
consumes: [sections]
produces:
  passages: {type: string}
rules: notes.py:write
prompt: Write your part as a Markdown section, with its heading and one bullet for each change.
skill: plain-writing
