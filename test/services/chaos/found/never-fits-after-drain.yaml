name: never-fits-after-drain
description: "An app too large for its queue fails, though only a fault let its AM start"
seed: 69630
policy: hadoop
cluster:
  nodes:
    - { name: n1, memory: 4GB }
scheduler:
  type: capacity
  queues:
    a: { maxCapacity: 80 }
    b: {}
apps:
  - name: app1
    queue: root.b
    tasks:
      - { name: g1, memory: 3GB, duration: forever }
  - name: app2
    queue: root.a
    at: 7s
    tasks:
      - { name: g2, memory: 3GB, duration: forever }
faults:
  - { at: 4900ms, do: decommission, target: nm:n1 }
  - { at: 19900ms, do: recommission, target: nm:n1 }
