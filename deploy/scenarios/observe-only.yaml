name: observe-only
description: "observeOnly reports its victims, and warns and kills nobody"
until: 90s
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
preemption:
  observeOnly: true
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
      - { count: 50, memory: 1GB, duration: forever }
expect:
  preemption: { observed: 50, warned: 0, killed: 0 }
  queues: { root.a: { usedMb: 100GB } }
