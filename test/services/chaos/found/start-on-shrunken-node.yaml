name: start-on-shrunken-node
description: "A start that no longer fits its shrunken node is given up, and asked for again"
seed: 8145
cluster:
  nodes:
    - { name: n3 }
  amHeartbeat: 3s
scheduler:
  type: fair
  queues:
    a: {}
    b: {}
apps:
  - name: app1
    queue: root.a
    tasks:
      - { name: g1, count: 10, duration: forever }
  - name: app3
    queue: root.b
    at: 11s
    tasks:
      - { name: g1, duration: 20s }
faults:
  - { at: 10600ms, do: resize, target: nm:n3, memory: 12GB }
  - { at: 16600ms, do: resize, target: nm:n3, memory: 8GB }
