name: yarn-4059-waits
description: "An app that waits for a full rack locks no empty node (YARN-4059)"
until: 2m
cluster:
  nodes: [{ count: 2, memory: 4GB, rack: r1 }, { count: 2, memory: 4GB, rack: r2 }]
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
preemption:
  enabled: false
defaults: { onPreempt: ignore }
apps:
  - name: resident
    queue: a
    am: { unmanaged: true }
    tasks:
      - { count: 8, memory: 1GB, duration: 40s, require: [/r1] }
  - name: local
    queue: b
    at: 15s
    am: { unmanaged: true }
    tasks:
      - { count: 4, memory: 2GB, duration: forever, require: [/r1] }
  - name: other
    queue: a
    at: 20s
    am: { unmanaged: true }
    tasks:
      - { count: 8, memory: 1GB, duration: forever }
expect:
  preemption: { warned: 0 }
  jobs: { local: { usedMb: 8GB }, other: { usedMb: 8GB } }
  events:
    - { match: { type: container, name: other, to: RUNNING }, count: 8, before: 30s }
  byPolicy:
    hadoop: { jobs: { other: { usedMb: 8GB } } }
