name: longer
description: Passes the baton.
consumes: [long_out]
produces: {longer_out: {type: object}}
rules: baton.py:work
prompt: Pass it on.
own_host: true
