name: quiet
description: Writes the notes of a release with no visible change.
consumes: [changes]
when: {path: changes.visible, is: [false]}
produces:
  notes: {type: string}
deterministic: true
rules: notes.py:quiet
