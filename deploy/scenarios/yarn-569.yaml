name: yarn-569
description: "A queue takes back its half: warned first, killed 15 s later (YARN-569)"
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
      - { count: 50, memory: 1GB, duration: forever }
expect:
  preemption: { warned: 50, killed: 50, useless: 0 }
  queues: { root.a: { usedMb: 50GB }, root.b: { usedMb: 50GB } }
  events:
    - { match: { type: container, exit: -102 }, count: 0, before: 45s }
