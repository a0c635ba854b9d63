name: sort
description: Picks out the changes that users will notice.
produces:
  changes: notes.py:Changes
rules: notes.py:sort
prompt: The request lists commit subjects. Keep those that a user would notice, each with its kind.
