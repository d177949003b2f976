name: yarn-567
description: "A notice names the containers, and only their AM gets it (YARN-567)"
until: 60s
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
preemption:
  hadoop: { terminationFactor: 1, totalPerRound: 1, deadZone: 0 }
defaults: { onPreempt: ignore }
apps:
  - name: holder
    queue: a
    tasks:
      - { count: 99, memory: 1GB, duration: forever }
  - name: claimant
    queue: b
    at: 30s
    am: { unmanaged: true }
    tasks:
      - { count: 10, memory: 1GB, duration: forever }
expect:
  jobs: { holder: { preemption: { warned: 10 } }, claimant: { usedMb: 10GB, preemption: { warned: 0 } } }
  events:
    - { match: { type: notice, contract: negotiable, for: root.b }, count: 10 }
