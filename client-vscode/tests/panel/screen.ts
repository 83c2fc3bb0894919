/** The panel as a person meets it: by roles and by the words on it, in either language. */

import type { Frame, Locator } from "playwright-core";

import { type Translate, Words } from "../../panel/text/words.ts";

export class Screen {
  readonly frame: Frame;
  readonly t: Translate;

  constructor(frame: Frame, locale: "en" | "zh" = "en") {
    this.frame = frame;
    this.t = new Words(locale).t;
  }

  /** The dialog on top. */
  get dialog(): Locator {
    return this.frame.getByRole("dialog").last();
  }

  get grid(): Locator {
    return this.frame.getByRole("grid");
  }

  get search(): Locator {
    return this.frame.getByRole("searchbox");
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
    const opener = this.button(this.t("Folders and shelves"));
    if (await opener.isVisible()) await opener.click();
    await this.place(name).click();
  }

  /** Choose from the open menu, and from its submenus in turn. */
  async choose(...labels: string[]): Promise<void> {
    for (const label of labels) await this.frame.getByRole("menu").last().getByText(label, { exact: true }).click();
  }

  async rightClick(target: Locator, ...labels: string[]): Promise<void> {
    await target.click({ button: "right" });
    await this.choose(...labels);
  }

  async select(...titles: string[]): Promise<void> {
    for (const title of titles) await this.card(title).getByRole("checkbox").check();
  }

  /** Press a button of the dialog on top, and wait until that dialog has closed. */
  async answer(button: string): Promise<void> {
    const dialog = await this.dialog.elementHandle();
    await this.button(button, this.dialog).click();
    await dialog.waitForElementState("hidden");
  }
}
