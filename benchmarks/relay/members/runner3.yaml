name: runner3
description: Runs one leg.
consumes: [leg2]
produces: {leg3: relay.py:Baton}
deterministic: true
rules: relay.py:run
