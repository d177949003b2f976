name: yarn-5731
description: "A reservation does not keep an AM off the only node with room (YARN-5731)"
until: 4m
cluster:
  nodes: 4x10GB
scheduler:
  minAllocation: 1536MB
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
defaults: { onPreempt: ignore }
apps:
  - name: holder
    queue: a
    am: { memory: 1536MB }
    tasks:
      - { count: 20, memory: 4.5GB, duration: forever }
  - name: claimant
    queue: b
    at: 15s
    am: { memory: 1536MB }
    tasks:
      - { count: 4, memory: 4.5GB, duration: forever }
expect:
  jobs: { holder: { attempts: 1 }, claimant: { usedMb: { min: 10752 } } }
  preemption: { useless: 0 }
  events:
    - { match: { type: app, name: claimant, state: RUNNING }, before: 20s }
  byPolicy:
    hadoop: { jobs: { claimant: { state: ACCEPTED, usedMb: 0 } }, findings: [starvation] }
