name: yarn-1049
description: "A preempted task ends with -102, which uses up none of its retries (YARN-1049)"
until: 3m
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
      - { count: 1, memory: 1GB, duration: 20s }
faults:
  - { at: 10s, do: preempt, target: "am:job", grace: 0s }
  - { at: 20s, do: preempt, target: "am:job", grace: 0s }
  - { at: 30s, do: preempt, target: "am:job", grace: 0s }
  - { at: 40s, do: preempt, target: "am:job", grace: 0s }
  - { at: 50s, do: preempt, target: "am:job", grace: 0s }
expect:
  apps: { succeeded: 1 }
  events:
    - { match: { type: heard, exit: -102 }, count: 5 }
