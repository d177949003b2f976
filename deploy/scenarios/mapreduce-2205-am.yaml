name: mapreduce-2205-am
description: "Nothing is killed for an AM that maxAmShare would refuse (MAPREDUCE-2205)"
until: 3m
cluster:
  nodes: 1x12GB
scheduler:
  type: fair
  queues: { a: {}, x: { maxAmShare: 0.1 } }
defaults: { onPreempt: ignore }
apps:
  - name: holder
    queue: a
    am: { unmanaged: true }
    tasks:
      - { count: 30, memory: 1GB, duration: forever }
  - name: first
    queue: x
    at: 20s
  - name: blocked
    queue: x
    at: 60s
expect:
  preemption: { killed: 1, useless: 0 }
  byPolicy:
    hadoop: { findings: [useless-kill] }
