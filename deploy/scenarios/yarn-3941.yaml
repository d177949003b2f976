name: yarn-3941
description: "Five rounds warn each container once, and its clock runs from the first (YARN-3941)"
until: 60s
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
      - { count: 10, memory: 1GB, duration: forever }
expect:
  events:
    - { match: { type: notice }, count: 10 }
    - { match: { type: container, exit: -102 }, count: 10, after: 45s, before: 49s }
  byPolicy:
    hadoop: # its timer's jitter can put the kill one round later
      events:
        - { match: { type: notice }, count: 10 }
        - { match: { type: container, exit: -102 }, count: 10, after: 45s, before: 52s }
