name: shorten
description: Makes a headline shorter.
consumes: [title]
produces:
  shorter: {type: string}
rules: notes.py:shorten
prompt: Say the same in fewer words.
