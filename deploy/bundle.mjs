/** Bundles the product and its libraries into dist/. Each `await import()` becomes a chunk of its own. */
import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";

const ENTRIES = {
  usurp: "services/cli/main.ts",
  index: "services/api/index.ts",
  am: "services/api/am.ts",
  host: "services/cluster/host.ts",
  "chaos-worker": "services/chaos/worker.ts",
};

/** The CommonJS libraries in the bundle load Node's own modules with `require`. */
const REQUIRE =
  'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);';

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ENTRIES,
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  minifyWhitespace: true,
  lineLimit: 160,
  banner: { js: REQUIRE },
  // An optional native add-on. msgpackr does without it.
  external: ["msgpackr-extract"],
  logLevel: "warning",
}).catch(() => process.exit(1));
// The web view's script and styles, which are written into each page.
await build({
  entryPoints: ["services/web/page/main.tsx", "services/web/page/main.css"],
  entryNames: "page",
  outdir: "dist",
  bundle: true,
  minify: true,
  target: "es2022",
  logLevel: "warning",
}).catch(() => process.exit(1));
chmodSync("dist/usurp.js", 0o755);
