// node scripts/build.js types | bundles | package. Each step includes those before it.
// MEMARK_PYTHON names a Python that has the server's dependencies and hatchling.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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
  mkdirSync("shared/generated", { recursive: true });
  writeFileSync("shared/generated/operations.ts", python("client-vscode/scripts/operation_types.py"));
}

async function bundles() {
  rmSync("dist", { recursive: true, force: true });
  const common = { bundle: true, minify: true, metafile: true, logLevel: "warning" };
  const extension = await build({
    ...common,
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.cjs",
    platform: "node",
    target: "node20",
    external: ["vscode"],
    keepNames: true,
  });
  const panel = await build({
    ...common,
    entryPoints: ["panel/main.tsx"],
    outdir: "dist/panel",
    format: "iife",
    target: "chrome122",
    loader: { ".ttf": "file" },
  });
  writeFileSync("dist/NOTICES.txt", notices(Object.keys({ ...extension.metafile.inputs, ...panel.metafile.inputs })));
}

/** Returns the licences of the packages that these files belong to. */
function notices(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const sections = [...folders].sort().map((folder) => {
    const read = (name) => readFileSync(path.join(folder, name), "utf8");
    const { name, version, license } = JSON.parse(read("package.json"));
    const texts = readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map(read);
    return [`===== ${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return sections.join("\n\n");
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
