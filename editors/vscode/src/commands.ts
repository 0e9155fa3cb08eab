// The commands that the server's lenses, actions and links name.
import * as vscode from 'vscode';
import type { Server } from './server';

/** The box stays open until the server has taken the shape. */
export function askBlock(server: Server, uri: string, kernel: string, shape: string): void {
  const box = vscode.window.createInputBox();
  box.title = `Block shape for ${kernel.replace(/#.*/, '')}`;
  box.prompt = 'It is written above the kernel as a comment. Leave it empty to remove that.';
  box.placeholder = '32×8, 32x8 or 32 8';
  box.value = shape;
  box.onDidChangeValue(() => (box.validationMessage = undefined));
  box.onDidAccept(async () => {
    box.validationMessage = await server.setBlock(uri, kernel, box.value);
    if (!box.validationMessage) box.hide();
  });
  box.onDidHide(() => {
    box.dispose();
  });
  box.show();
}

/** Selects a text on a line, so that typing replaces it. */
export async function select(uri: string, line: number, text: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  const column = document.lineAt(line).text.indexOf(text);
  if (column < 0) return;
  const viewColumn = vscode.window.visibleTextEditors.find((editor) => editor.document === document)?.viewColumn;
  await vscode.window.showTextDocument(document, { viewColumn, selection: new vscode.Range(line, column, line, column + text.length) });
}

/** The URI is in hexadecimal, since the places that show links decode them a different number of times. */
export async function showRule(uri: string): Promise<void> {
  await vscode.commands.executeCommand('markdown.showPreviewToSide', vscode.Uri.parse(Buffer.from(uri, 'hex').toString()));
}
