name: long
description: Passes the baton.
consumes: [start_out]
produces: {long_out: {type: object}}
rules: baton.py:work
prompt: Pass it on.
