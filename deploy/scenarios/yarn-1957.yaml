name: yarn-1957
description: "A queue with no guarantee gives up just what is wanted (YARN-1957)"
until: 70s
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 0 }, b: { capacity: 100 } }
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
      - { count: 30, memory: 1GB, duration: forever }
expect:
  preemption: { warned: 30, killed: 30 }
  queues: { root.a: { usedMb: 70GB }, root.b: { usedMb: 30GB } }
