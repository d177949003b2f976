description: A small ask gets the free room that a larger one before it cannot use.
seed: 14575
cluster:
  nodes:
    - { name: n1, memory: 4GB }
scheduler:
  type: capacity
  queues:
    b: {}
apps:
  - { name: app1, queue: root.b }
  - name: app2
    queue: root.b
    tasks:
      - { name: g1, memory: 3GB, duration: 30s }
  - { name: app3, queue: root.b }
  - name: app4
    queue: root.b
    am: { unmanaged: true }
    tasks:
      - { name: g1, duration: 10s }
