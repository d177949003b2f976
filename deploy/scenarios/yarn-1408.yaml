name: yarn-1408
description: "A container killed before its AM fetches it is replaced, with no new ask (YARN-1408)"
until: 60s
cluster:
  nodes: 1x4GB
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
defaults: { onPreempt: ignore }
apps:
  - name: job
    queue: a
    am: { unmanaged: true }
    tasks:
      - { count: 3, memory: 1GB, duration: 10s }
faults:
  - { when: { type: container, to: ALLOCATED, nth: 3 }, do: preempt, grace: 0s }
expect:
  apps: { succeeded: 1 }
  containers: { granted: 4 }
  events:
    - { match: { type: container, from: ALLOCATED, to: KILLED }, count: 1 }
    - { match: { type: container, to: ACQUIRED }, count: 3 }
