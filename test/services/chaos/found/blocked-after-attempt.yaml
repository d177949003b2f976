description: An app whose AM is preempted is told again why it waits.
seed: 3812
cluster: { nodes: 1x8GB }
scheduler:
  type: fair
  queues:
    b: { max: 6GB }
apps:
  - {
      name: app1,
      queue: b,
      keepContainers: true,
      am: { onPreempt: ignore },
      tasks: [{ count: 2, memory: 3GB, duration: forever }],
    }
  - { name: app2, queue: b, tasks: [{ count: 4, duration: 10s }] }
  - { name: app3, queue: b, at: 18s, priority: 1, tasks: [{ count: 4, duration: forever }] }
