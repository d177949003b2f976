name: mapreduce-2205-max
description: "Nothing is killed for an app that its maximum would refuse (MAPREDUCE-2205)"
until: 3m
cluster:
  nodes: 1x12GB
scheduler:
  type: fair
  queues:
    a: {}
    b: {}
    p: { max: 3GB, queues: { x: { min: 8GB } } }
defaults: { onPreempt: ignore }
apps:
  - name: small
    queue: b
  - name: holder
    queue: a
    am: { unmanaged: true }
    tasks:
      - { count: 30, memory: 1GB, duration: forever }
  - name: capped
    queue: x
    at: 20s
    am: { unmanaged: true }
    tasks:
      - { count: 8, memory: 1GB, duration: forever }
expect:
  preemption: { killed: 3, useless: 0 }
  findings: []
  byPolicy:
    hadoop: { findings: [useless-kill] }
