name: overcommit-at-root
description: "Under hadoop, a shrunken node's excess keeps another node's room idle: a stall, not a lost ask"
seed: 0
policy: hadoop
cluster:
  nodes:
    - { name: n1 }
    - { name: n2 }
scheduler:
  type: capacity
  queues:
    a: {}
    b:
      queues:
        c: {}
apps:
  - name: app1
    queue: root.b.c
    tasks:
      - { name: g1, count: 14, duration: forever }
faults:
  - { at: 55400ms, do: resize, target: nm:n2, memory: 6GB }
