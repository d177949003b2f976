import { defineConfig } from "vitest/config";

/** Folders whose tests need outside data, Docker, Java, a browser, a registry or minutes. Each has its own Makefile target. */
const SEPARATE = ["oracle", "corpus", "docker", "hadoop", "web", "package", "planted"];

export default defineConfig({
  test: {
    root: `${import.meta.dirname}/..`,
    // The default leaves a core idle, though live tests mostly wait.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    restoreMocks: true,
    unstubEnvs: true,
    projects: [
      {
        extends: true,
        test: {
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: SEPARATE.map((folder) => `test/${folder}/**`),
          // Loading the product anew for each file takes over a minute. So spy on a module, and do not `vi.mock` it.
          isolate: false,
          // Each of hundreds of processes would read the machine's extra authorities, and none needs them.
          env: { NODE_EXTRA_CA_CERTS: "" },
        },
      },
      ...SEPARATE.map((name) => ({ extends: true, test: { name, include: [`test/${name}/**/*.test.ts`] } })),
    ],
  },
});
