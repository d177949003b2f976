name: yarn-1184
description: "A huge ask takes only its guarantee (YARN-1184)"
until: 2m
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
      - { count: 99, memory: 1GB, duration: forever }
  - name: claimant
    queue: b
    at: 30s
    am: { unmanaged: true }
    tasks:
      - { count: 10000, memory: 1GB, duration: forever }
expect:
  preemption: { warned: 50, killed: 50 }
  queues: { root.b: { usedMb: 50GB } }
