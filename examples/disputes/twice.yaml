payment: P-1002
kind: duplicate
