name: yarn-568
description: "Under the fair scheduler, an AM that releases in time loses nothing to a kill (YARN-568)"
until: 60s
cluster:
  nodes: 1x8GB
scheduler:
  type: fair
  queues: { a: {}, b: {} }
defaults: { onPreempt: release }
apps:
  - name: holder
    queue: a
    am: { unmanaged: true }
    tasks:
      - { count: 8, memory: 1GB, duration: forever }
  - name: claimant
    queue: b
    at: 30s
    am: { unmanaged: true }
    tasks:
      - { count: 4, memory: 1GB, duration: forever }
expect:
  preemption: { warned: 4, yielded: 4, killed: 0 }
  queues: { root.b: { usedMb: 4GB } }
