import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { packagePath } from "../../shared/package-path.ts";

/** Matches the code however it is wrapped, and with or without trailing commas. */
function patternOf(code) {
  const tokens = code.match(/\w+|\S/g).map((token) => token.replace(/\W/, "\\$&"));
  return new RegExp(
    tokens.map((token) => (/[)\]}]/.test(token) ? `,?\\s*${token}` : token)).join("\\s*"),
    "g",
  );
}

/** The changed text of each file. It throws unless every change finds its place exactly once. */
export function patchedSources(changes) {
  const sources = new Map();
  for (const [file, code, replacement] of changes) {
    const path = packagePath(file);
    const source = sources.get(path) ?? readFileSync(path, "utf8");
    const places = source.match(patternOf(code))?.length ?? 0;
    if (places !== 1) throw new Error(`${file} has ${places} places that say: ${code}`);
    sources.set(path, source.replace(patternOf(code), replacement));
  }
  return sources;
}

/** Builds a program that has the bug, searches until it fails, and prints the result as JSON. */
export async function buildSearch(changes, folder, seeds) {
  const sources = patchedSources(changes);
  const outfile = join(folder, "search.mjs");
  const contents = `
    import { searchChaos } from "./services/chaos/search.ts";
    console.log(JSON.stringify(await searchChaos({ seeds: ${seeds}, bail: true, jobs: 1 })));`;
  const load = ({ path }) => (sources.has(path) ? { contents: sources.get(path), loader: "ts" } : undefined);
  await build({
    stdin: { contents, resolveDir: packagePath() },
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    external: ["*/live/run.ts"],
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
    plugins: [
      { name: "plant", setup: (bundler) => bundler.onLoad({ filter: /\/(services|shared)\// }, load) },
    ],
    logLevel: "error",
  });
  return outfile;
}
