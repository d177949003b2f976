name: yarn-291
description: "A node shrinks, and its excess is warned, and killed after the timeout (YARN-291)"
until: 60s
cluster:
  nodes: 1x8GB
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
defaults: { onPreempt: ignore }
apps:
  - name: job
    queue: a
    am: { unmanaged: true }
    tasks:
      - { count: 8, memory: 1GB, duration: forever }
faults:
  - { at: 20s, do: resize, target: "nm:n1", memory: 4GB, timeout: 10s }
expect:
  preemption: { warned: 4, killed: 4 }
  jobs: { job: { usedMb: 4GB } }
  events:
    - { match: { type: container, exit: -102 }, count: 0, before: 29999ms }
