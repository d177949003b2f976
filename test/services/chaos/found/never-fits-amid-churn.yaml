name: never-fits-amid-churn
description: "An app that can never run fails for that reason, even where the run without faults churns"
seed: 1
policy: hadoop
cluster:
  nodes:
    - { name: n1, memory: 4GB }
scheduler:
  type: capacity
  resources: dominant
  queues:
    a: {}
    b: { maxCapacity: 80 }
preemption:
  hadoop: { totalPerRound: 1 }
apps:
  - name: app1
    queue: root.b
    tasks:
      - { name: g2, memory: 3GB, duration: 30s }
  - name: app2
    queue: root.b
    at: 7s
    tasks:
      - { name: g1, count: 2, duration: 20s }
  - name: app4
    queue: root.a
    at: 26s
    tasks:
      - { name: g1, vcores: 2, duration: 30s }
faults:
  - { at: 46600ms, do: kill, target: am:app4 }
