name: release-notes
mission: Turn a list of commit subjects into release notes that a user would want to read.
goal: [notes, proof]
