name: yarn-4822
description: "Two selectors share one budget, and pick no container twice (YARN-4822)"
until: 40s
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
preemption:
  hadoop: { terminationFactor: 1, totalPerRound: 0.1, selectReserved: true }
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
  preemption: { warned: 50 }
  byPolicy:
    hadoop:
      events:
        - { match: { type: notice }, count: 10, before: 34s }
