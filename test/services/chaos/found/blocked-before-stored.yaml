description: An app that is held back while the journal is slow to store it still has its reason in the log.
cluster: { nodes: 1x4GB }
scheduler:
  type: fair
  queues:
    a: { maxRunningApps: 1 }
apps:
  - { name: app1, queue: a }
  - { name: app2, queue: a, at: 11s }
faults:
  - { at: 10500ms, do: network, call: store, delay: 900ms, for: 5s }
