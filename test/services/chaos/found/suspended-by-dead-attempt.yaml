name: suspended-by-dead-attempt
description: "A delayed call from a dead attempt does not suspend a task that the next one has adopted"
seed: 43698
policy: hadoop
cluster:
  nodes:
    - { name: n1, memory: 4GB }
    - { name: n2, memory: 4GB }
  lease: 5s
scheduler:
  type: fair
  queues:
    a: { weight: 2 }
    b:
      weight: 2
      timeouts: { fairShare: 5s }
preemption: { grace: 2s }
apps:
  - name: app2
    queue: root.b
    at: 7s
    tasks:
      - { name: g1, count: 3, memory: 2GB, duration: 30s }
  - name: app3
    queue: root.a
    at: 11s
    tasks:
      - { name: g1, memory: 2GB, duration: 20s }
  - name: app4
    queue: root.a
    at: 11s
    keepContainers: true
    tasks:
      - name: g1
        memory: 2GB
        duration: 30s
        checkpoint: { save: 1s }
faults:
  - { at: 41100ms, do: network, delay: 3s, for: 15s }
