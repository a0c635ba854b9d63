name: runner5
description: Runs one leg.
consumes: [leg4]
produces: {leg5: relay.py:Baton}
deterministic: true
rules: relay.py:run
