name: short
description: Passes the baton.
consumes: [start_out]
produces: {short_out: {type: object}}
rules: baton.py:work
prompt: Pass it on.
