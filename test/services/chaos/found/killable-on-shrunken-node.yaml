description: Lazy preemption does not count on a container whose notice a shrunken node has replaced.
seed: 0
policy: hadoop
cluster:
  nodes:
    - { name: n2 }
scheduler:
  type: capacity
  queues:
    a: {}
    b: {}
preemption:
  interval: 1s
  grace: 0s
  hadoop: { totalPerRound: 1, lazy: true }
apps:
  - name: app1
    queue: root.a
    am: { onPreempt: ignore }
    tasks:
      - { name: g1, count: 2, memory: 2GB, duration: 38s }
  - name: app4
    queue: root.b
    at: 31s
    tasks:
      - { name: g1, duration: 20s }
faults:
  - { at: 4s, do: resize, target: nm:n2, memory: 6GB }
  - { at: 33300ms, do: resize, target: nm:n2, timeout: 5s, memory: 4GB }
