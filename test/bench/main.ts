/** `make bench` runs every part, and `make bench PARTS="days round"` the named ones. It prints Markdown. */
import { features } from "./features.ts";
import * as mixes from "./mixes.ts";
import { peer } from "./peer.ts";
import * as policies from "./policies.ts";
import * as preemption from "./preemption.ts";
import * as speed from "./speed.ts";

const parts = { peer, ...speed, ...policies, ...mixes, features, ...preemption };

for (const name of process.env.PARTS?.split(" ") ?? Object.keys(parts)) {
  if (!parts[name])
    throw new Error(`There is no part ${name}; the parts are ${Object.keys(parts).join(", ")}`);
  await parts[name]();
}
