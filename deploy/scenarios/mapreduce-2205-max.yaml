name: mapreduce-2205-max
description: "Nothing is killed for an app that a maximum would refuse (MAPREDUCE-2205)"
until: 3m
cluster:
  nodes: 2x12GB
scheduler:
  type: fair
  queues:
    a: {}
    b: {}
    capped:
      max: 8GB
      queues: { safe: { preemptable: false }, x: {} }
defaults: { onPreempt: ignore }
apps:
  - name: hog
    queue: safe
    am: { unmanaged: true }
    tasks:
      - { count: 8, memory: 1GB, duration: forever }
  - name: small
    queue: b
  - name: holder
    queue: a
    at: 10s
    am: { unmanaged: true }
    tasks:
      - { count: 100, memory: 1GB, duration: forever }
  - name: claimant
    queue: x
    at: 30s
    am: { unmanaged: true }
    tasks:
      - { count: 4, memory: 1GB, duration: forever }
expect:
  preemption: { warned: 0 }
  byPolicy:
    hadoop: { findings: [useless-kill] }
