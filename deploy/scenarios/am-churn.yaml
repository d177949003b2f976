name: am-churn
description: "AMs in borrowed room are preempted once each, and then wait"
until: 5m
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 10, maxAmShare: 1 }, b: { capacity: 90 } }
preemption:
  hadoop: { terminationFactor: 1, totalPerRound: 1, deadZone: 0 }
defaults: { onPreempt: ignore }
apps:
  - name: idle
    queue: a
    count: 4
    am: { memory: 5GB }
  - name: claimant
    queue: b
    at: 30s
    am: { unmanaged: true }
    tasks:
      - { count: 90, memory: 1GB, duration: forever }
expect:
  apps: { failed: 0 }
  queues: { root.b: { usedMb: 90GB } }
  events:
    - { match: { type: container, am: true, exit: -102 }, count: 2 }
  byPolicy:
    # Hadoop holds the other two AMs back: its AM limit has yet to learn that the queue may borrow.
    hadoop: { apps: { failed: 0 }, queues: { root.b: { usedMb: 90GB } }, preemption: { killed: 0 } }
