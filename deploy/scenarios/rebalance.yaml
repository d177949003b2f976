name: rebalance
description: A queue reclaims its half of the cluster from an AM that checkpoints
until: 45s
cluster:
  nodes: 10x10GB
scheduler:
  queues:
    batch: { capacity: 50 }
    serve: { capacity: 50 }
apps:
  - name: etl
    queue: batch
    user: alice
    am: { memory: 1GB, onPreempt: checkpoint }
    tasks:
      - { count: 200, memory: 1GB, duration: 10m, checkpoint: { save: 2s, restore: 1s } }
  - name: shop
    queue: serve
    user: bob
    at: 20s
    am: { unmanaged: true }
    tasks:
      - { count: 25, memory: 2GB, duration: forever }
expect:
  preemption: { yielded: 50, killed: 0, useless: 0, lostGbSeconds: 0 }
  queues: { root.serve: { usedMb: 50GB } }
  byPolicy:
    # Hadoop's defaults take about 2% of the cluster at a time.
    hadoop: { queues: { root.serve: { usedMb: { max: 49GB } } } }
