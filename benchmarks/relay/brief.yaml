name: relay
mission: Pass 2 KB along five agents.
goal: [leg5]
