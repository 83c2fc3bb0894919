/**
 * Real VS Code (code-server, in Chromium) with the built .vsix installed. It takes a while to
 * load, so the tests of a file share one:
 *
 *     const workbench = sharedWorkbench();
 *     workbench.test("shows a memory", async () => {
 *       await workbench.machine.op("add", { title: "Use pnpm" });
 *       await (await workbench.openPanel()).getByText("Use pnpm").waitFor();
 *     });
 */

import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { setImmediate } from "node:timers/promises";

import { type Browser, chromium, type Frame, type Locator, type Page } from "playwright-core";
import which from "which";

import { eventually, TIMEOUT_MS } from "./eventually.ts";
import { CLIENT, Machine } from "./machine.ts";

export interface Options {
  /** Whether `memark` is on PATH. */
  installed?: boolean;
  /** False turns workspace trust on, and leaves the project untrusted. */
  trusted?: boolean;
  settings?: Record<string, unknown>;
  /** Runs before the editor starts. */
  prepare?: (workbench: Workbench) => void | Promise<void>;
  /** Runs between installing the extension and starting the editor. */
  afterInstall?: (workbench: Workbench) => void;
}

/** The first load takes far longer than any other step, so a short MEMARK_TEST_TIMEOUT does not apply to it. */
const LOAD_TIMEOUT_MS = Math.max(TIMEOUT_MS, 240_000);

const THEMES = {
  light: ["Light Modern", "vs"],
  dark: ["Dark Modern", "vs-dark"],
  contrast: ["Default High Contrast", "hc-black"],
} as const;

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": THEMES.dark[0],
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.tips.enabled": false,
  "workbench.reduceMotion": "on",
  "window.autoDetectColorScheme": false,
  "security.workspace.trust.startupPrompt": "never",
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "remote.autoForwardPorts": false,
  "git.enabled": false,
};

/** A workbench that starts before the file's first test and stops after its last. */
export function sharedWorkbench(options: Options = {}): Workbench {
  const workbench = new Workbench(options);
  // The hook runs at once, and `prepare` may use what the file declares further down.
  before(() => setImmediate().then(() => workbench.start()));
  after(() => workbench.stop());
  return workbench;
}

export class Workbench {
  readonly machine: Machine;
  /** VS Code's user data and extensions. */
  readonly data: string;
  page!: Page;

  private readonly options: Options;
  private settings: Record<string, unknown> = {};
  private editor: ChildProcess | undefined;
  private browser: Browser | undefined;

  constructor(options: Options = {}) {
    this.options = options;
    this.machine = new Machine(options);
    this.data = path.join(this.machine.folder, "editor");
  }

  async start(): Promise<void> {
    const { trusted = true, settings, prepare } = this.options;
    this.configure({ ...QUIET, ...settings });
    await prepare?.(this);
    await this.install(path.join(CLIENT, "memark.vsix"));
    this.options.afterInstall?.(this);

    const flags = "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy";
    const args = [...this.folders(), ...flags.split(" "), ...(trusted ? ["--disable-workspace-trust"] : [])];
    // Without VSCODE_CLI, the editor would take PATH from a login shell.
    const env = { ...this.machine.environment, EXTENSIONS_GALLERY: "{}", VSCODE_CLI: "1" };
    const editor = (this.editor = spawn(which.sync("code-server"), args, { env, detached: true }));
    process.once("exit", () => this.kill());
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
    let output = "";
    for (const stream of [editor.stdout, editor.stderr]) stream.on("data", (data) => (output += String(data)));
    const address = await eventually(() => /listening on (http:\S+)/.exec(output)?.[1] ?? assert.fail(output));

    this.browser = await chromium.launch({
      executablePath: which.sync("chromium"),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"],
    });
    const permissions = ["clipboard-read", "clipboard-write"];
    this.page = await this.browser.newPage({ viewport: { width: 1400, height: 860 }, permissions });
    this.page.setDefaultTimeout(TIMEOUT_MS);
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.machine.project)}`, { timeout: LOAD_TIMEOUT_MS });
    await this.statusItem.waitFor({ timeout: LOAD_TIMEOUT_MS });
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.editor?.exitCode === null) {
      const ended = once(this.editor, "exit");
      this.kill();
      await ended;
    }
    this.machine.remove();
  }

  /** Declares a test that saves a screenshot in screenshots/ when it fails. */
  test(name: string, body: () => Promise<void>): void {
    test(name, async () => {
      try {
        await body();
      } catch (error) {
        await this.screenshot(`failed-${name.replace(/\W+/g, "-")}`);
        await this.page.keyboard.press("Escape");
        throw error;
      }
    });
  }

  async install(vsix: string): Promise<void> {
    await this.machine.run("code-server", [...this.folders(), "--install-extension", vsix]);
  }

  /** Changes the user's settings, even while the editor runs. */
  configure(settings: Record<string, unknown>): void {
    this.settings = { ...this.settings, ...settings };
    // This is a remote window, which reads some settings only from the User file and others only from the Machine file.
    for (const scope of ["User", "Machine"]) {
      this.machine.write(path.join(this.data, scope, "settings.json"), JSON.stringify(this.settings));
    }
  }

  async useTheme(theme: keyof typeof THEMES): Promise<void> {
    const [name, kind] = THEMES[theme];
    this.configure({ "workbench.colorTheme": name });
    await this.page.locator(`.monaco-workbench.${kind}`).waitFor();
  }

  /** Memark's item in the status bar. */
  get statusItem(): Locator {
    return this.page.locator('.statusbar-item[id="memark.memark.status"]');
  }

  /** The active tab, while it has unsaved text. */
  get unsavedTab(): Locator {
    return this.page.locator(".tab.active.dirty");
  }

  /** A row of the sidebar, by its label. */
  row(label: string): Locator {
    return this.page.locator(".sidebar .monaco-list-row").filter({ has: this.page.getByText(label, { exact: true }) });
  }

  get quickInput(): Locator {
    return this.page.locator(".quick-input-widget");
  }

  /** Runs a command from the palette, such as "Memark: Open Memories". */
  async command(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  async openFile(file: string): Promise<void> {
    await this.quickOpen(file, path.basename(file));
    await this.page
      .locator(`.monaco-editor[data-uri$="${path.basename(file)}"] .view-line`)
      .first()
      .waitFor();
  }

  /** Clicks an item of the open quick pick. */
  async choose(label: string | RegExp): Promise<void> {
    await this.quickInput.locator(".monaco-list-row .label-name").filter({ hasText: label }).first().click();
  }

  /** Types into the open input box or file dialog, and presses Enter. */
  async answer(text: string): Promise<void> {
    await this.quickInput.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Starts or continues a composition, as an input method does while the user types Pinyin. */
  async compose(text: string): Promise<void> {
    const input = await this.page.context().newCDPSession(this.page);
    await input.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
    await input.detach();
  }

  /** Presses a key and lets it repeat. The key stays down until `keyboard.up`. */
  async hold(key: string): Promise<void> {
    for (let repeat = 0; repeat < 10; repeat++) await this.page.keyboard.down(key);
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-list-item").filter({ hasText: text });
  }

  /** Answers yes to the server's question about adding this many anchors. */
  async confirmMigration(anchors: number): Promise<void> {
    await this.notification(new RegExp(`\\b${anchors} anchor`))
      .locator(".monaco-button")
      .first()
      .click();
  }

  async openSidebar(): Promise<void> {
    const tab = this.page.locator(".activitybar .action-item", {
      has: this.page.locator('[class*="extension-memark"]'),
    });
    if ((await tab.getAttribute("aria-selected")) !== "true") await tab.click();
  }

  async openPanel(): Promise<Frame> {
    await this.command("Memark: Open Memories");
    return this.panel();
  }

  /** Waits for the page inside the panel's webview. */
  panel(): Promise<Frame> {
    return eventually(async () => {
      for (const frame of this.page.frames()) {
        const isPanel = frame.parentFrame()?.url().includes("extensionId=memark.memark");
        if (isPanel && (await frame.locator("#root").count())) return frame;
      }
      return assert.fail("The panel is not open");
    });
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
    await this.statusItem.waitFor();
  }

  /** Returns what the extension has written to its output channel. */
  log(): string {
    const files = fs.globSync("logs/**/memark.memark/Memark.log", { cwd: this.data }).sort();
    return files.map((file) => fs.readFileSync(path.join(this.data, file), "utf8")).join("");
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: path.join(CLIENT, "screenshots", `${name}.png`) });
  }

  /** This retries, because a workbench that is still loading can steal the focus or lack the command. */
  private async quickOpen(text: string, label: string): Promise<void> {
    const timeout = TIMEOUT_MS / 10;
    await eventually(async () => {
      await this.page.keyboard.press("Control+P");
      try {
        await this.quickInput.locator(".quick-input-box input").fill(text, { timeout });
        const exactly = this.page.getByText(label, { exact: true });
        await this.quickInput.locator(".monaco-list-row").filter({ has: exactly }).first().click({ timeout });
      } catch (error) {
        await this.page.keyboard.press("Escape");
        throw error;
      }
    });
  }

  private folders(): string[] {
    return ["--user-data-dir", this.data, "--extensions-dir", path.join(this.data, "extensions")];
  }

  /** Kills the editor's process group, which includes its extension hosts and their servers. */
  private kill(): void {
    if (this.editor?.pid && this.editor.exitCode === null && this.editor.signalCode === null) {
      process.kill(-this.editor.pid, "SIGKILL");
    }
  }
}
