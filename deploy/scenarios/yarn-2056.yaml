name: yarn-2056
description: "A protected queue keeps what it has borrowed (YARN-2056)"
until: 2m
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 25, preemptable: false }, b: { capacity: 50 }, c: { capacity: 25 } }
preemption:
  hadoop: { terminationFactor: 1, totalPerRound: 1, deadZone: 0 }
defaults: { onPreempt: ignore }
apps:
  - name: protected
    queue: a
    tasks:
      - { count: 49, memory: 1GB, duration: forever }
  - name: holder
    queue: c
    tasks:
      - { count: 49, memory: 1GB, duration: forever }
  - name: claimant
    queue: b
    at: 30s
    am: { unmanaged: true }
    tasks:
      - { count: 50, memory: 1GB, duration: forever }
expect:
  queues: { root.a: { usedMb: 50GB }, root.b: { usedMb: 25GB }, root.c: { usedMb: 25GB } }
