name: yarn-2297
description: "An AM larger than its small queue is not killed and restarted for ever (YARN-2297)"
until: 10m
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 2 }, b: { capacity: 98 } }
defaults: { onPreempt: ignore }
apps:
  - name: small
    queue: a
    am: { memory: 3GB }
  - name: claimant
    queue: b
    at: 5s
    am: { unmanaged: true }
    tasks:
      - { count: 200, memory: 1GB, duration: forever }
expect:
  preemption: { killed: 0 }
  jobs: { small: { usedMb: 3GB, attempts: 1 } }
  byPolicy:
    hadoop: { preemption: { killed: { min: 1 } } }
