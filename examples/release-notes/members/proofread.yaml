name: proofread
description: Sends back notes that talk down to their reader.
consumes: [notes]
produces:
  proof: {type: object, required: [ok, words]}
reviews: {field: notes, passes: {path: proof.ok, is: [true]}, findings: proof.words}
tools: [produce, "notes.py:find_words"]
deterministic: true
rules: notes.py:proofread
