name: diamond
mission: Pass a baton along two uneven branches, and misbehave on request.
goal: [join_out]
