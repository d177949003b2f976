name: one-exit-status
description: "The RM, the NM and the AM all give a kill the same status"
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
      - { count: 5, memory: 1GB, duration: forever }
expect:
  events:
    - { match: { type: container, exit: -102 }, count: 5 }
    - { match: { type: process, state: exited, exit: -102 }, count: 5 }
    - { match: { type: heard, exit: -102 }, count: 5 }
