name: blocked-after-failover
description: "A new RM logs a reason for every app that it holds back"
seed: 44191
cluster:
  nodes:
    - { name: n1, memory: 4GB }
scheduler:
  type: fair
  queues:
    a: {}
apps:
  - { name: app1, queue: root.a }
  - name: app2
    queue: root.a
    tasks:
      - { name: g2, memory: 3GB, duration: 30s }
  - { name: app3, queue: root.a }
  - { name: app4, queue: root.a }
faults:
  - { at: 21900ms, do: kill, target: rm, restartAfter: 15s }
