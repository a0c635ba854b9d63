name: start
description: Passes the baton.
consumes: []
produces: {start_out: {type: object}}
rules: baton.py:work
prompt: Pass it on.
