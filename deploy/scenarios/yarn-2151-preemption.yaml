name: yarn-2151-preemption
description: "A minimum share is reclaimed across levels, though the cluster is half empty (YARN-2151)"
until: 90s
cluster:
  nodes: 2x10GB
scheduler:
  type: fair
  queueDefaults: { timeouts: { minShare: 5s, fairShare: never } }
  queues:
    queue1:
      max: 10GB
      queues:
        big: {}
        sub1: { queues: { sub11: { min: 6192MB } } }
        sub2: {}
defaults: { onPreempt: ignore }
apps:
  - name: big
    queue: big
    am: { unmanaged: true }
    tasks:
      - { count: 10, memory: 1GB, duration: forever }
  - name: app1
    queue: sub11
    at: 20s
    am: { unmanaged: true }
    tasks:
      - { count: 5, memory: 1GB, duration: forever }
  - name: app2
    queue: sub2
    at: 20s
    am: { unmanaged: true }
    tasks:
      - { count: 5, memory: 1GB, duration: forever }
expect:
  jobs: { app1: { usedMb: 5GB } }
  preemption: { killed: 5, useless: 0 }
  byPolicy:
    # Hadoop preempts only once 80% of the cluster is in use.
    hadoop: { preemption: { warned: 0 }, jobs: { app1: { usedMb: 0 } } }
