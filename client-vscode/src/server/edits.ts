import * as vscode from "vscode";
import {
  type ApplyWorkspaceEditParams,
  type ApplyWorkspaceEditRequest,
  type ApplyWorkspaceEditResult,
  ResponseError,
  TextDocumentEdit,
} from "vscode-languageclient/node";

/**
 * Apply an edit of the server's, such as a migration, and save the files that had no unsaved text.
 * Agents read the disk, so until then the change has not happened for them.
 */
export async function applyAndSave(
  params: ApplyWorkspaceEditParams,
  next: ApplyWorkspaceEditRequest.HandlerSignature,
): Promise<ApplyWorkspaceEditResult> {
  const { changes = {}, documentChanges = [] } = params.edit;
  const edited = documentChanges.filter((each) => TextDocumentEdit.is(each)).map((each) => each.textDocument.uri);
  const documents = await Promise.all(
    [...Object.keys(changes), ...edited].map(async (uri) => vscode.workspace.openTextDocument(vscode.Uri.parse(uri))),
  );
  const clean = documents.filter((document) => !document.isDirty);
  const result = await next(params, new vscode.CancellationTokenSource().token);
  if (result instanceof ResponseError) throw result;
  if (result.applied) await Promise.all(clean.map(async (document) => document.save()));
  return result;
}
