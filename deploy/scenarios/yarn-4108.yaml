name: yarn-4108
description: "Only a container whose room the ask can use is killed (YARN-4108)"
until: 2m
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
preemption:
  hadoop: { terminationFactor: 1, totalPerRound: 1, deadZone: 0, lazy: true }
defaults: { onPreempt: ignore }
apps:
  - name: holder
    queue: a
    am: { unmanaged: true }
    tasks:
      - { count: 10, memory: 1GB, duration: forever, require: [n1] }
      - { count: 90, memory: 1GB, duration: forever, at: 15s }
  - name: claimant
    queue: b
    at: 45s
    am: { unmanaged: true }
    tasks:
      - { count: 1, memory: 1GB, duration: forever, require: [n1] }
expect:
  preemption: { killed: 1, useless: 0 }
  queues: { root.b: { usedMb: 1GB } }
  byPolicy:
    # Lazy preemption wastes no kill, but it marks only the newest containers, and none of those is on n1.
    hadoop: { preemption: { killed: 0 }, queues: { root.b: { usedMb: 0 } } }
