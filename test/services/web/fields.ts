/** Every field of some JSON replies, as `path: type`. Queues at any depth share their paths. */
export function fieldsOf(...replies) {
  const fields = new Set<string>();
  const visit = (value, path) => {
    if (Array.isArray(value)) for (const item of value) visit(item, `${path}[]`);
    else if (value !== null && typeof value === "object") {
      if (path) fields.add(`${path}: object`);
      for (const [key, inner] of Object.entries(value)) visit(inner, within(path, key));
    } else fields.add(`${path}: ${value === null ? "null" : typeof value}`);
  };
  for (const reply of replies) visit(reply, "");
  return [...fields].sort();
}

function within(path, key) {
  // Every resource has the same insides, so they are listed once.
  if (path.endsWith(".resourceInformations")) return key;
  return (path ? `${path}.${key}` : key).replace(/^.*\.queue\[\]/, "queue");
}
