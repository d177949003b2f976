import { basename, dirname, join, resolve } from "node:path";
import { kindOf } from "../files.ts";
import { InputError } from "../input-error.ts";
import { FAIR } from "./keys.ts";
import { Properties } from "./properties.ts";
import { type Element, readXml } from "./xml.ts";

/** What a ResourceManager and SLS load from a configuration folder, in their order. */
const SITE_FILES = ["core-site.xml", "yarn-site.xml", "resource-types.xml", "sls-runner.xml"];
const CAPACITY_FILE = "capacity-scheduler.xml";
const FAIR_FILE = "fair-scheduler.xml";

/** The files and folders that the user named. A folder's scheduler file is read only once it is wanted. */
export class ConfFiles {
  readonly properties = new Properties();
  /** An allocation file that was named itself, rather than found in a folder. */
  namedAllocations: Element | undefined;
  readonly #folders: string[] = [];
  readonly #steps: (Element | string)[] = [];

  constructor(paths: readonly string[]) {
    for (const path of paths) {
      if (kindOf(path) === "folder") this.#addFolder(path);
      else this.#addFile(path);
    }
  }

  /** Whether a folder holds an allocation file and no capacity file. */
  get hasOnlyFairFile(): boolean {
    const has = (name: string) => this.#folders.some((folder) => kindOf(join(folder, name)));
    return has(FAIR_FILE) && !has(CAPACITY_FILE);
  }

  /** Reads the folders' capacity files, each in its place among the other files. */
  addCapacityFiles(): void {
    if (this.#steps.every((step) => typeof step !== "string")) return;
    for (const step of this.#steps) this.properties.addFile(typeof step === "string" ? readXml(step) : step);
  }

  allocations(): Element | undefined {
    const setting = this.properties.get(`${FAIR}allocation.file`, { asWritten: true });
    if (this.namedAllocations) return this.namedAllocations;
    const name = setting?.value.trim().replace(/^file:(\/\/)?/, "") ?? FAIR_FILE;
    const folders = [...this.#folders.toReversed(), ...(setting ? [dirname(setting.source.file)] : [])];
    // An absolute path is the ResourceManager's own, so a copy beside the configuration comes first.
    const candidates = folders.flatMap((folder) => [join(folder, basename(name)), resolve(folder, name)]);
    const file = candidates.find((candidate) => kindOf(candidate) === "file");
    if (!file && setting) {
      throw new InputError(
        `there is no ${name}; copy it beside this file, or name it with --hadoop-conf`,
        setting.source,
      );
    }
    const root = file === undefined ? undefined : readXml(file);
    if (!root || root.name === "allocations") return root;
    throw new InputError(`an allocation file starts with <allocations>, not <${root.name}>`, root);
  }

  #addFolder(folder: string) {
    const found = (name: string) => kindOf(join(folder, name)) === "file";
    if (![...SITE_FILES, CAPACITY_FILE, FAIR_FILE].some(found)) {
      const problem = `this folder has no yarn-site.xml, ${CAPACITY_FILE} or ${FAIR_FILE}`;
      throw new InputError(`${problem}; name Hadoop's configuration folder, or the files themselves`, {
        file: folder,
      });
    }
    this.#folders.push(folder);
    for (const name of SITE_FILES.filter(found)) this.#addFile(join(folder, name));
    if (found(CAPACITY_FILE)) this.#steps.push(join(folder, CAPACITY_FILE));
  }

  #addFile(file: string) {
    const root = readXml(file);
    if (root.name === "allocations") this.namedAllocations = root;
    else if (root.name === "configuration") {
      this.properties.addFile(root);
      this.#steps.push(root);
    } else
      throw new InputError(
        `a Hadoop file starts with <configuration> or <allocations>, not <${root.name}>`,
        root,
      );
  }
}
