import { DEFAULT_PARTITION, type Resource } from "../../protocol/resource.ts";
import type { Draft, Path } from "../draft.ts";
import { checkLimit } from "../limits.ts";
import type { NodeSpec } from "../model.ts";
import type { NodeGroup } from "../schema/settings.ts";

export const DEFAULT_RACK = "/default-rack";

const HADOOP_NODE_MB = 8192;

export const memoryOf = (group: NodeGroup, size: Partial<Resource>) =>
  group.memory ?? size.memory ?? HADOOP_NODE_MB;

export const withLeadingSlash = (rack: string) => (rack.startsWith("/") ? rack : `/${rack}`);

/** Names nodes n1, n2, ... in order, those that faults add included. */
export class NodeNamer {
  readonly names = new Set<string>();
  readonly #draft: Draft;
  readonly #size: Partial<Resource>;

  /** `size` is for nodes that give none. */
  constructor(draft: Draft, size: Partial<Resource>) {
    this.#draft = draft;
    this.#size = size;
  }

  expand(groups: readonly NodeGroup[], at: Path): NodeSpec[] {
    const total = groups.reduce((sum, { count }) => sum + count, this.names.size);
    checkLimit("nodes", total, this.#draft.sourceOf(at));
    return groups.flatMap((group, index) => {
      const memory = memoryOf(group, this.#size);
      const sizedVcores = group.memory === undefined ? this.#size.vcores : undefined;
      const vcores = group.vcores ?? sizedVcores ?? Math.ceil(memory / 1024);
      const rack = withLeadingSlash(group.rack ?? DEFAULT_RACK);
      return Array.from({ length: group.count }, () => {
        const name = group.name ?? `n${this.names.size + 1}`;
        if (this.names.has(name)) {
          throw this.#draft.error(
            [...at, index],
            `two nodes are named ${name}; give each its own name, or none`,
          );
        }
        this.names.add(name);
        return { name, memory, vcores, rack, label: group.label ?? DEFAULT_PARTITION };
      });
    });
  }
}
