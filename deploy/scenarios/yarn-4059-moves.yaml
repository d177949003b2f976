name: yarn-4059-moves
description: "A wait for locality keeps only its own size, and moves to a better node (YARN-4059)"
until: 40s
cluster:
  nodes:
    - { name: near, memory: 4GB, rack: r2 }
    - { name: far, memory: 4GB, rack: r1 }
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
  capacity: { rackLocalityAdditionalDelay: 2 }
preemption: { enabled: false }
apps:
  # It wants far more than there is, which makes room scarce.
  - name: hungry
    queue: a
    am: { unmanaged: true }
    tasks:
      - { count: 20, memory: 3GB, duration: forever }
  - name: local
    queue: b
    at: 20s
    am: { unmanaged: true }
    tasks:
      - { count: 1, memory: 1GB, duration: forever, prefer: [near] }
expect:
  events:
    - { match: { type: hold, kind: wait, queue: root.b, node: far, memory: 1024, state: dropped }, count: 1 }
    - { match: { type: container, name: local, node: near, to: RUNNING }, count: 1 }
  byPolicy:
    hadoop: { preemption: { warned: 0 } }
