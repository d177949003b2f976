name: yarn-4059
description: "Room freed for an ask that prefers one node does not go back to the victim (YARN-4059)"
until: 4m
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
preemption:
  hadoop: { terminationFactor: 1, totalPerRound: 1, deadZone: 0 }
defaults: { onPreempt: ignore }
apps:
  - name: holder
    queue: a
    tasks:
      - { count: 300, memory: 1GB, duration: forever }
  - name: claimant
    queue: b
    at: 30s
    am: { unmanaged: true }
    tasks:
      - { count: 10, memory: 1GB, duration: forever, prefer: [n3] }
expect:
  preemption: { killed: 10, useless: 0 }
  queues: { root.b: { usedMb: 10GB } }
  findings: []
  byPolicy:
    hadoop: { preemption: { useless: { min: 1 } }, findings: [useless-kill, back-to-victim] }
