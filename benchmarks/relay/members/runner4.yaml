name: runner4
description: Runs one leg.
consumes: [leg3]
produces: {leg4: relay.py:Baton}
deterministic: true
rules: relay.py:run
