name: real-demand
description: "Only real demand is reclaimed, not the whole guarantee"
until: 70s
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
      - { count: 20, memory: 1GB, duration: forever }
expect:
  preemption: { killed: 20 }
  queues: { root.a: { usedMb: 80GB }, root.b: { usedMb: 20GB } }
