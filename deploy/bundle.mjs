/** Bundles the product and its libraries into dist/. Each `await import()` becomes a chunk of its own. */
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

const ENTRIES = {
  usurp: "services/cli/main.ts",
  index: "services/api/index.ts",
  am: "services/api/am.ts",
  host: "services/cluster/host.ts",
  "simulation-worker": "services/api/simulation-worker.ts",
  "chaos-worker": "services/chaos/worker.ts",
};

/** The CommonJS libraries in the bundle load Node's own modules with `require`. */
const REQUIRE =
  'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);';

const product = await build({
  entryPoints: ENTRIES,
  outdir: "dist",
  write: false,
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
const page = await build({
  entryPoints: ["services/web/page/main.tsx", "services/web/page/main.css"],
  entryNames: "page",
  outdir: "dist",
  write: false,
  bundle: true,
  minify: true,
  target: "es2022",
  logLevel: "warning",
}).catch(() => process.exit(1));

// Other commands may be running from dist/, and `npx usurp` in a checkout builds too. So a file that has not
// changed is left alone, one that has is replaced in one step, and entries follow the chunks that they import.
const isEntry = ({ path }) => basename(path, ".js") in ENTRIES;
const files = [...product.outputFiles, ...page.outputFiles].sort((a, b) => isEntry(a) - isEntry(b));
mkdirSync("dist", { recursive: true });
for (const { path, contents } of files) {
  if (existsSync(path) && readFileSync(path).equals(contents)) continue;
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, contents, { mode: basename(path) === "usurp.js" ? 0o755 : 0o644 });
  renameSync(draft, path);
}
const current = new Set(files.map(({ path }) => basename(path)));
for (const name of readdirSync("dist")) {
  if (name.endsWith(".js") && !current.has(name)) rmSync(`dist/${name}`, { force: true });
}
// Make goes by this file's time.
utimesSync("dist/usurp.js", new Date(), new Date());
