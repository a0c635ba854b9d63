name: compose
description: Puts the notes together.
consumes: [passages, step, title]
produces:
  notes: {type: string}
rules: notes.py:compose
prompt: Put the title, the size of the release and the passages together as Markdown. Mend what the proof found.
skill: plain-writing
