/** What a capacity queue lets in: how large a container, and whose apps. */
import type { Path } from "../draft.ts";
import { InputError } from "../input-error.ts";
import type { Translation } from "./translation.ts";
import * as kind from "./values.ts";

/** The full keys that may hold one of a queue's settings. */
type Keys = (key: string) => string[];

export function readLargestContainer(out: Translation, keys: Keys, at: Path) {
  const both = out.read(keys("maximum-allocation"), {
    expected: "resources such as memory-mb=8192,vcores=4",
    read: kind.assignments,
  });
  for (const [resource, suffix, name] of [
    ["memory", "mb", "memory-mb"],
    ["vcores", "vcores", "vcores"],
  ] as const) {
    const text = both?.value.get(name) ?? both?.value.get(resource);
    const found =
      both && text
        ? { value: kind.megabytes(text) ?? text, source: both.source }
        : out.read(keys(`maximum-allocation-${suffix}`), kind.orUnset);
    if (!found?.value) continue;
    const most = out.draft.get(["scheduler", "maxAllocation", resource]);
    if (Number(found.value) > Number(most)) {
      throw new InputError(
        `must be at most yarn.scheduler.maximum-allocation-${suffix}, ${most}`,
        found.source,
      );
    }
    out.draft.put([...at, "maxAllocation", resource], found.value, found.source);
  }
}

/** A queue's administrators may submit too, and at the root both default to everyone. */
export function readAcls(out: Translation, keys: Keys, at: Path, isRoot: boolean) {
  const acls = ["acl_submit_applications", "acl_administer_queue"].map((key) =>
    keys(key)
      .map((full) => out.properties.get(full))
      .find(Boolean),
  );
  const given = acls.filter((acl) => acl !== undefined);
  if (!out.isOn("yarn.acl.enable", kind.bool)) {
    const closed = given.filter(({ value }) => kind.submitters([value]) !== "everyone");
    for (const { source } of closed) out.ignore(source, "has no effect unless yarn.acl.enable is true");
  } else if (given[0]) {
    const value = kind.submitters(acls.map((acl) => acl?.value ?? (isRoot ? "*" : " ")));
    out.draft.put([...at, "submitters"], value, given[0].source);
  }
}
