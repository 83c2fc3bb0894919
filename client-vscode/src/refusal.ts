import * as vscode from "vscode";

import { withoutLinks } from "./language.ts";
import type { Failure } from "./protocol.ts";

/** A failure with a stable code, and a message that names the cause and the way out. */
export class Refusal extends Error implements Failure {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function failureOf(error: unknown): Failure {
  return {
    code: error instanceof Refusal ? error.code : "unexpected",
    message: error instanceof Error ? error.message : String(error),
  };
}

export function showFailure(error: unknown): void {
  void vscode.window.showErrorMessage(withoutLinks(failureOf(error).message));
}
