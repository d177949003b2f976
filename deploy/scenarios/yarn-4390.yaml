name: yarn-4390
description: "Room for one large container is made on one node (YARN-4390)"
until: 2m
cluster:
  nodes: 10x10GB
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
preemption:
  hadoop: { terminationFactor: 1, totalPerRound: 1, deadZone: 0, selectReserved: true }
defaults: { onPreempt: ignore }
apps:
  - name: holder
    queue: a
    am: { unmanaged: true }
    tasks:
      - { count: 9, memory: 1GB, duration: forever, require: [n1] }
      - { count: 9, memory: 1GB, duration: forever, require: [n2] }
      - { count: 9, memory: 1GB, duration: forever, require: [n3] }
      - { count: 9, memory: 1GB, duration: forever, require: [n4] }
      - { count: 9, memory: 1GB, duration: forever, require: [n5] }
      - { count: 9, memory: 1GB, duration: forever, require: [n6] }
      - { count: 9, memory: 1GB, duration: forever, require: [n7] }
      - { count: 9, memory: 1GB, duration: forever, require: [n8] }
      - { count: 9, memory: 1GB, duration: forever, require: [n9] }
      - { count: 9, memory: 1GB, duration: forever, require: [n10] }
  - name: claimant
    queue: b
    at: 45s
    am: { unmanaged: true }
    tasks:
      - { count: 1, memory: 6GB, duration: forever }
expect:
  preemption: { warned: 5, killed: 5, useless: 0 }
  queues: { root.b: { usedMb: 6GB } }
  byPolicy:
    # The totals nearly fit, so Hadoop sees too little to take.
    hadoop: { preemption: { killed: 0 }, queues: { root.b: { usedMb: 0 } } }
