// node scripts/build.js types | bundles | package. Each step includes those before it.
// MEMARK_PYTHON names a Python that has the server's dependencies and hatchling.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const client = fileURLToPath(new URL("..", import.meta.url));
const repository = path.dirname(client);
const steps = { types, bundles, package: pack };

process.chdir(client);
if (!Object.hasOwn(steps, process.argv[2])) {
  console.error(`Name a step: ${Object.keys(steps).join(", ")}`);
  process.exit(2);
}
for (const [name, step] of Object.entries(steps)) {
  await step();
  if (name === process.argv[2]) break;
}

function types() {
  mkdirSync("src/generated", { recursive: true });
  writeFileSync("src/generated/operations.ts", python("client-vscode/scripts/operation_types.py"));
}

async function bundles() {
  rmSync("dist", { recursive: true, force: true });
  const common = { bundle: true, minify: true, logLevel: "warning" };
  await build({
    ...common,
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.cjs",
    platform: "node",
    target: "node20",
    external: ["vscode"],
    keepNames: true,
  });
  if (existsSync("panel/main.tsx")) {
    await build({
      ...common,
      entryPoints: ["panel/main.tsx"],
      outdir: "dist/panel",
      format: "iife",
      target: "chrome122",
      loader: { ".ttf": "file" },
    });
  }
}

async function pack() {
  python("-m", "hatchling", "build", "--target", "wheel", "--directory", path.resolve("dist/server"));
  copyFileSync(path.join(repository, "requirements-dev.txt"), "dist/server/constraints.txt");
  copyFileSync(path.join(repository, "LICENSE"), "dist/LICENSE");
  const { createVSIX } = await import("@vscode/vsce");
  await createVSIX({
    packagePath: "memark.vsix",
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
    rewriteRelativeLinks: false,
  });
}

function python(...parameters) {
  const development = path.join(
    repository,
    ".venv",
    process.platform === "win32" ? "Scripts/python.exe" : "bin/python",
  );
  return execFileSync(process.env.MEMARK_PYTHON ?? (existsSync(development) ? development : "python3"), parameters, {
    cwd: repository,
    env: { ...process.env, PYTHONPATH: path.join(repository, "server") },
    stdio: ["ignore", "pipe", "inherit"],
  });
}
