name: whole-containers
description: "Nothing dies just to reverse an imbalance of half a container"
until: 2m
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 50.5 }, b: { capacity: 49.5 } }
preemption:
  hadoop: { terminationFactor: 1, totalPerRound: 1, deadZone: 0 }
defaults: { onPreempt: ignore }
apps:
  - name: holder
    queue: a
    tasks:
      - { count: 50, memory: 1GB, duration: forever }
  - name: claimant
    queue: b
    at: 30s
    am: { unmanaged: true }
    tasks:
      - { count: 60, memory: 1GB, duration: forever }
expect:
  preemption: { warned: 0 }
  byPolicy:
    # Hadoop works out shares to the megabyte.
    hadoop: { preemption: { warned: { min: 1 } } }
