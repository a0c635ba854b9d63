name: version
description: Says whether the release is major, minor or a patch.
consumes: [changes, passages]
produces:
  step: {enum: [major, minor, patch]}
deterministic: true
rules: notes.py:version
