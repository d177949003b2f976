description: Two apps of one queue that cannot both fit do not take from each other for ever.
seed: 13164
cluster:
  nodes:
    - { name: n1, memory: 6GB }
scheduler:
  type: capacity
  queues:
    a: {}
    b: {}
preemption: { grace: 2s, withinQueue: true }
apps:
  - name: app1
    queue: root.a
    keepContainers: true
    tasks:
      - { name: g1, memory: 3GB, duration: 10s }
  - name: app4
    queue: root.a
    keepContainers: true
    tasks:
      - { name: g1, memory: 2GB, duration: 10s }
