name: mapreduce-2205
description: "Room goes to the app that it was taken for (MAPREDUCE-2205)"
until: 3m
cluster:
  nodes: 1x12GB
scheduler:
  type: fair
  queues: { a: {}, x: { timeouts: 0s }, y: { timeouts: never } }
defaults: { onPreempt: ignore }
apps:
  - name: holder
    queue: a
    am: { unmanaged: true }
    tasks:
      - { count: 12, memory: 1GB, duration: forever }
  - name: patient
    queue: y
    at: 20s
    am: { unmanaged: true }
    tasks:
      - { count: 4, memory: 1GB, duration: forever }
  - name: starved
    queue: x
    at: 25s
    am: { unmanaged: true }
    tasks:
      - { count: 4, memory: 1GB, duration: forever }
expect:
  preemption: { killed: 4, useless: 0 }
  jobs: { starved: { usedMb: 4GB }, patient: { usedMb: 0 } }
