name: healed-while-down
description: "A node whose ill health ends while it is down comes back healthy"
seed: 43281
cluster:
  nodes:
    - { name: n2 }
scheduler:
  type: capacity
  queues:
    b: {}
apps:
  - name: app1
    queue: root.b
    tasks:
      - { name: g1, count: 2, duration: 4s }
faults:
  - when: { type: container, to: RUNNING, nth: 3 }
    do: kill
    target: nm
    restartAfter: 30s
  - when: { type: container, to: RUNNING, nth: 2 }
    do: unhealthy
    target: nm
    for: 2s
