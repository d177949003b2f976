name: mapreduce-4584
description: "Long reducers save their work when asked, and resume where they were (MAPREDUCE-4584)"
until: 20m
cluster:
  nodes: 2x10GB
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
preemption:
  hadoop: { terminationFactor: 1, totalPerRound: 1, deadZone: 0 }
defaults: { onPreempt: checkpoint }
apps:
  - name: sort
    queue: a
    tasks:
      - { count: 9, memory: 2GB, duration: 10m, checkpoint: { save: 5s, restore: 2s } }
  - name: query
    queue: b
    at: 5m
    am: { unmanaged: true }
    tasks:
      - { count: 4, memory: 2GB, duration: 30s }
expect:
  apps: { succeeded: 2 }
  preemption: { killed: 0, lostGbSeconds: 0, savedGbSeconds: { min: 2000 } }
