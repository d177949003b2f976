name: yarn-2074
description: "A preempted AM uses up no attempt, and a crashed one does (YARN-2074)"
until: 2m
cluster:
  nodes: 1x4GB
scheduler:
  queues: { a: { capacity: 50 }, b: { capacity: 50 } }
defaults: { onPreempt: ignore }
apps:
  - name: job
    queue: a
    maxAttempts: 2
    tasks:
      - { count: 1, memory: 1GB, duration: forever }
faults:
  - { at: 10s, do: preempt, target: "am:job", am: true, grace: 0s }
  - { at: 20s, do: preempt, target: "am:job", am: true, grace: 0s }
  - { at: 30s, do: preempt, target: "am:job", am: true, grace: 0s }
  - { at: 45s, do: kill, target: "am:job" }
  - { at: 60s, do: kill, target: "am:job" }
expect:
  jobs: { job: { state: FAILED, attempts: 5 } }
  events:
    - { match: { type: container, am: true, exit: -102 }, count: 3 }
