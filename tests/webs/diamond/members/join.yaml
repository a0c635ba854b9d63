name: join
description: Passes the baton.
consumes: [short_out, longer_out]
produces: {join_out: {type: object}}
rules: baton.py:work
prompt: Pass it on.
