name: yarn-2022
description: "AMs are taken last (YARN-2022)"
until: 100s
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
preemption:
  hadoop: { terminationFactor: 1, totalPerRound: 1, deadZone: 0 }
defaults: { onPreempt: ignore }
apps:
  - name: job1
    queue: a
    tasks:
      - { count: 24, memory: 1GB, duration: forever }
  - name: job2
    queue: a
    at: 10s
    tasks:
      - { count: 24, memory: 1GB, duration: forever }
  - name: job3
    queue: a
    at: 20s
    tasks:
      - { count: 24, memory: 1GB, duration: forever }
  - name: job4
    queue: a
    at: 30s
    tasks:
      - { count: 24, memory: 1GB, duration: forever }
  - name: claimant
    queue: b
    at: 60s
    am: { unmanaged: true }
    tasks:
      - { count: 50, memory: 1GB, duration: forever }
expect:
  jobs: { job4: { usedMb: 1GB }, job3: { usedMb: 1GB }, job2: { usedMb: 23GB }, job1: { usedMb: 25GB } }
  events:
    - { match: { type: container, am: true, exit: -102 }, count: 0 }
