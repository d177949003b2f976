name: yarn-8758
description: "The AM client hands notices to the app before any container is gone (YARN-8758)"
until: 60s
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
preemption:
  hadoop: { terminationFactor: 1, totalPerRound: 1, deadZone: 0 }
defaults: { onPreempt: release }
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
      - { count: 3, memory: 1GB, duration: forever }
expect:
  preemption: { warned: 3, yielded: 3, killed: 0 }
  queues: { root.b: { usedMb: 3GB } }
