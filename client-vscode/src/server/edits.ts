import * as vscode from "vscode";
import {
  type ApplyWorkspaceEditParams,
  type ApplyWorkspaceEditRequest,
  type ApplyWorkspaceEditResult,
  ResponseError,
  TextDocumentEdit,
} from "vscode-languageclient/node";

/**
 * Applies an edit from the server, such as a migration, and saves the files that had no unsaved changes.
 * Agents read files from disk, so they do not see the edit until it is saved.
 */
export async function applyAndSave(
  params: ApplyWorkspaceEditParams,
  next: ApplyWorkspaceEditRequest.HandlerSignature,
): Promise<ApplyWorkspaceEditResult> {
  const { changes = {}, documentChanges = [] } = params.edit;
  const edited = documentChanges
    .filter((change) => TextDocumentEdit.is(change))
    .map((change) => change.textDocument.uri);
  const documents = await Promise.all(
    [...Object.keys(changes), ...edited].map(async (uri) => vscode.workspace.openTextDocument(vscode.Uri.parse(uri))),
  );
  const clean = documents.filter((document) => !document.isDirty);
  const result = await next(params, new vscode.CancellationTokenSource().token);
  if (result instanceof ResponseError) throw result;
  if (result.applied) await Promise.all(clean.map(async (document) => document.save()));
  return result;
}
