description: A task that is taken as soon as it resumes saves the same progress for ever, and the run still ends.
seed: 533
policy: hadoop
cluster: { nodes: 1x4GB }
scheduler:
  resources: dominant
  queues: { a: {}, b: {} }
preemption:
  interval: 1s
  hadoop: { totalPerRound: 1, terminationFactor: 1, lazy: true }
defaults: { onPreempt: checkpoint, checkpoint: { save: 1s, restore: 1s } }
apps:
  - { name: app1, queue: a, tasks: [{ count: 2, memory: 2GB, duration: 1m }] }
  - { name: app2, queue: b, at: 3s, tasks: [{ memory: 3GB, duration: 30s }] }
