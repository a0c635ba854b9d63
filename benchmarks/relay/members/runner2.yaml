name: runner2
description: Runs one leg.
consumes: [leg1]
produces: {leg2: relay.py:Baton}
deterministic: true
rules: relay.py:run
