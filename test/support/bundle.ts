/** Import this before starting real processes: they run the bundle, which must not be older than the source. */
import { execFileSync } from "node:child_process";
import { packagePath } from "../../shared/package-path.ts";

execFileSync("make", ["--silent", "bundle"], { cwd: packagePath(), stdio: ["ignore", "ignore", "inherit"] });
