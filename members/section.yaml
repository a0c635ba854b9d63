name: section
description: Reads the warehouse for one query of a pack, within the requester's scope.
consumes: [orders]
produces:
  parts: iris_wot.jobs.parts:Part
tools: [iris_wot.jobs.pack.sections:read_section]
rules: iris_wot.jobs.pack.sections:section
deterministic: true
