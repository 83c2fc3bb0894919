/** Drives the panel as a user would, by roles and visible text, in either language. */

import type { Frame, Locator } from "playwright-core";

import { type Translate, Translator } from "../../shared/translator.ts";

export class Screen {
  readonly frame: Frame;
  readonly t: Translate;

  constructor(frame: Frame, locale: "en" | "zh" = "en") {
    this.frame = frame;
    this.t = new Translator(locale).t;
  }

  /** The topmost dialog. */
  get dialog(): Locator {
    return this.frame.getByRole("dialog").last();
  }

  /** The error that the top dialog shows after a failed submit. */
  get error(): Locator {
    return this.dialog.locator(".banner.error");
  }

  get grid(): Locator {
    return this.frame.getByRole("grid");
  }

  get search(): Locator {
    return this.frame.getByRole("searchbox");
  }

  /** The notice in the corner of the panel. */
  get notice(): Locator {
    return this.frame.locator(".notice");
  }

  text(text: string | RegExp): Locator {
    return this.frame.getByText(text).filter({ visible: true }).first();
  }

  button(name: string, within: Locator | Frame = this.frame): Locator {
    return within.getByRole("button", { name, exact: true }).first();
  }

  card(title: string): Locator {
    return this.frame.getByRole("gridcell").filter({ has: this.frame.getByTitle(title, { exact: true }) });
  }

  titles(): Promise<string[]> {
    return this.frame.locator(".card-title").allTextContents();
  }

  /** A row of the navigation. */
  place(name: string): Locator {
    return this.frame.locator(".navigation").getByTitle(name, { exact: true });
  }

  async go(name: string): Promise<void> {
    const opener = this.button(this.t("Navigation"));
    if (await opener.isVisible()) await opener.click();
    await this.place(name).click();
  }

  /** Chooses from the open menu, and from its submenus in turn. */
  async choose(...labels: string[]): Promise<void> {
    for (const label of labels) await this.frame.getByRole("menu").last().getByText(label, { exact: true }).click();
  }

  async rightClick(target: Locator, ...labels: string[]): Promise<void> {
    await target.click({ button: "right" });
    await this.choose(...labels);
  }

  /** Waits until the inbox shows this memory for review. */
  reviewing(title: string): Promise<void> {
    return this.frame.getByRole("heading", { name: title }).waitFor();
  }

  /** Closes any open dialogs, and discards what was typed in them. */
  async closeDialogs(): Promise<void> {
    while (await this.dialog.count()) {
      const discard = this.button(this.t("Discard"), this.dialog);
      await ((await discard.count()) ? discard : this.button(this.t("Cancel"), this.dialog)).click();
    }
  }

  async select(...titles: string[]): Promise<void> {
    for (const title of titles) await this.card(title).getByRole("checkbox").check();
  }

  /** Clicks a button in the topmost dialog, and waits until that dialog has closed. */
  async answer(button: string): Promise<void> {
    const dialog = await this.dialog.elementHandle();
    await this.button(button, this.dialog).click();
    await dialog.waitForElementState("hidden");
  }
}
