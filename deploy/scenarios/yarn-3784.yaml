name: yarn-3784
description: "A notice carries its deadline, so an AM can work on and save just in time (YARN-3784)"
until: 60s
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
preemption:
  hadoop: { terminationFactor: 1, totalPerRound: 1, deadZone: 0 }
defaults: { onPreempt: checkpoint }
apps:
  - name: holder
    queue: a
    tasks:
      - { count: 99, memory: 1GB, duration: 10m, checkpoint: { save: 2s, restore: 1s } }
  - name: claimant
    queue: b
    at: 30s
    am: { unmanaged: true }
    tasks:
      - { count: 10, memory: 1GB, duration: forever }
expect:
  preemption: { yielded: 10, killed: 0, lostGbSeconds: 0 }
  events:
    - { match: { type: notice, deadline: 48000 }, count: 10 }
