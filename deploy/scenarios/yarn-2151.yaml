name: yarn-2151
description: "A minimum share two levels down counts for its parents too (YARN-2151)"
until: 90s
cluster:
  nodes: 2x10GB
scheduler:
  type: fair
  queues:
    queue1:
      max: 10GB
      queues:
        big: {}
        sub1: { queues: { sub11: { min: 6192MB } } }
        sub2: {}
preemption:
  enabled: false
defaults: { onPreempt: ignore }
apps:
  - name: big
    queue: big
    am: { unmanaged: true }
    tasks:
      - { count: 4, memory: 1GB, duration: forever }
      - { count: 6, memory: 1GB, duration: 40s }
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
  jobs: { app1: { usedMb: 5GB }, app2: { usedMb: 1GB } }
  byPolicy:
    hadoop: { jobs: { app1: { usedMb: 3GB }, app2: { usedMb: 3GB } } }
