name: headline
description: Finds a headline of at most 40 characters.
consumes: [changes, passages]
reads: [shorter]
consults: [shorten]
produces:
  title: {type: string}
rules: notes.py:headline
prompt: Propose a headline. While it is too long, hand it to shorten; then hand it on.
skill: plain-writing
