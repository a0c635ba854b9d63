name: runner1
description: Runs one leg.
consumes: []
produces: {leg1: relay.py:Baton}
deterministic: true
rules: relay.py:run
