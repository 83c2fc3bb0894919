/** One user's machine, with a private home folder, a project, and the `memark` of this checkout. */

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

import which from "which";

import type { OperationName, Request, Result } from "../../shared/generated/operations.ts";

export const CLIENT = path.resolve(import.meta.dirname, "../..");
export const REPOSITORY = path.dirname(CLIENT);
export const PYTHON = process.env.MEMARK_PYTHON ?? path.join(REPOSITORY, ".venv/bin/python");

const PRIVATE = /^(?:MEMARK_|DSH_|XDG_|CLAUDE|CODEX|GEMINI|CURSOR|COPILOT|VSCODE|GIT_|SSH_|LC_|PYTHON|NODE_TEST)/;

export class Machine {
  readonly folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "memark-")));
  readonly home = path.join(this.folder, "home 家");
  readonly library = path.join(this.home, ".memark");
  readonly project = path.join(this.folder, "shop");
  /** This checkout's `memark`. It is on PATH only if the machine has it installed. */
  readonly executable = path.join(this.folder, "bin", "memark");
  readonly environment: NodeJS.ProcessEnv;

  constructor({ installed = true } = {}) {
    fs.mkdirSync(this.home);
    fs.mkdirSync(this.project);
    this.script(this.executable, `PYTHONPATH='${REPOSITORY}/server' exec '${PYTHON}' -m memark "$@"`);
    const folders = (process.env.PATH ?? "").split(":").filter((folder) => !fs.existsSync(path.join(folder, "memark")));
    this.environment = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !PRIVATE.test(name))),
      HOME: this.home,
      PATH: [...(installed ? [path.dirname(this.executable)] : []), ...folders].join(":"),
      LANG: "C.UTF-8",
      GIT_CONFIG_NOSYSTEM: "1",
      PYTHON_KEYRING_BACKEND: "keyring.backends.fail.Keyring",
    };
  }

  /** Runs a program in the project, and returns what it prints. */
  async run(program: string, args: string[], input = ""): Promise<string> {
    const options = { cwd: this.project, env: this.environment, maxBuffer: 1 << 28 };
    const running = promisify(execFile)(which.sync(program), args, options);
    running.child.stdin?.on("error", () => undefined).end(input);
    return (await running).stdout;
  }

  memark(...args: string[]): Promise<string> {
    return this.run(this.executable, args);
  }

  /** Runs an operation from another process, as a terminal or another window would. */
  async op<N extends OperationName>(name: N, request: Request<N>): Promise<Result<N>> {
    return JSON.parse(await this.memark("op", name, JSON.stringify(request), "--json")) as Result<N>;
  }

  /** Returns the server's message for an operation that fails, so that a test need not repeat its wording. */
  async errorOf<N extends OperationName>(name: N, request: Request<N>): Promise<string> {
    const { stdout } = await this.op(name, request).then(
      () => assert.fail(`${name} succeeded`),
      (error: unknown) => error as { stdout: string },
    );
    return (JSON.parse(stdout) as { error: { message: string } }).error.message;
  }

  /** Writes a file and returns its absolute path. A relative path starts at the library. */
  write(file: string, text: string): string {
    const absolute = path.resolve(this.library, file);
    fs.mkdirSync(path.dirname(absolute), { recursive: true });
    fs.writeFileSync(absolute, text);
    return absolute;
  }

  read(file: string): string {
    return fs.readFileSync(path.resolve(this.library, file), "utf8");
  }

  script(file: string, body: string): string {
    fs.chmodSync(this.write(file, `#!/bin/sh\n${body}\n`), 0o755);
    return file;
  }

  remove(): void {
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
