name: group
description: Groups the changes into sections.
consumes: [changes]
when: {path: changes.visible, is: [true]}
produces:
  sections: {type: array, items: {type: object, required: [heading, changes]}}
splits: sections
deterministic: true
rules: notes.py:group
