name: yarn-2069
description: "Two users of one queue lose alike (YARN-2069)"
until: 90s
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 50, minUserLimitPercent: 50 }, b: { capacity: 50 } }
preemption:
  hadoop: { terminationFactor: 1, totalPerRound: 1, deadZone: 0 }
defaults: { onPreempt: ignore }
apps:
  - name: first
    queue: a
    user: u1
    tasks:
      - { count: 49, memory: 1GB, duration: forever }
  - name: second
    queue: a
    at: 15s
    user: u2
    tasks:
      - { count: 49, memory: 1GB, duration: forever }
  - name: claimant
    queue: b
    at: 45s
    am: { unmanaged: true }
    tasks:
      - { count: 40, memory: 1GB, duration: forever }
expect:
  jobs: { first: { usedMb: 30GB }, second: { usedMb: 30GB } }
  byPolicy:
    # Hadoop empties the newest app first, whoever owns it.
    hadoop: { jobs: { first: { usedMb: 50GB }, second: { usedMb: 10GB } } }
