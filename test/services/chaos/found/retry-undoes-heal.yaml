description: A paused NM is not left unhealthy by a retry of the fault that comes after its end.
cluster: { nodes: 1x8GB }
faults:
  - { at: 4400ms, do: pause, target: "nm:n1", for: 6s }
  - { at: 7400ms, do: unhealthy, target: "nm:n1", for: 1500ms }
