name: cancel
description: "A notice is cancelled when its demand goes, and new demand gets a new grace"
until: 90s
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
      - { count: 10, memory: 1GB, duration: forever, withdrawAt: 6s }
      - { count: 10, memory: 1GB, duration: forever, at: 20s }
expect:
  preemption: { warned: 20, cancelled: 10, killed: 10 }
  events:
    - { match: { type: container, exit: -102 }, count: 0, before: 65s }
  byPolicy:
    # Hadoop keeps the old marks, and kills on them at once.
    hadoop:
      events:
        - { match: { type: container, exit: -102 }, count: 10, before: 65s }
