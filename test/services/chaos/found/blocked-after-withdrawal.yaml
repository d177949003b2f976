name: blocked-after-withdrawal
description: "An app that withdraws its ask and asks again has its reason for waiting logged again"
seed: 8882
cluster:
  nodes:
    - { name: n2 }
scheduler:
  type: fair
  queues:
    a:
      max: { memory: 6GB }
apps:
  - name: app2
    queue: root.a
    tasks:
      - { name: g2, count: 2, memory: 3GB, duration: forever, withdrawAt: 12s }
  - name: app3
    queue: root.a
    at: 27s
    tasks:
      - { name: g1, memory: 3GB, duration: forever }
      - { name: g2, memory: 2GB, duration: forever }
faults: []
