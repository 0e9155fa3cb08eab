// The side panel, which draws the access at the cursor large. Its page runs no script.
import * as vscode from 'vscode';
import type { LaneView, Server } from './server';

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${String(character.charCodeAt(0))};`);
}

function section({ facts, svg, context }: LaneView): string {
  const [title = '', ...lines] = facts.split('\n');
  const picture = svg ? `<img alt="One warp's lanes" src="data:image/svg+xml,${escape(encodeURIComponent(svg))}">` : '';
  return `<h3>${escape(title)}</h3><p>${escape(lines.join('\n'))}</p>${picture}<p class="context">${escape(context)}</p>`;
}

function page(views: LaneView[]): string {
  return `<!DOCTYPE html>
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
    <style>
      h3 { font-family: var(--vscode-editor-font-family) }
      p { white-space: pre-line; line-height: 1.5 }
      img { width: 100% }
      .context { color: var(--vscode-descriptionForeground) }
    </style>
    ${views.map(section).join('<hr>') || '<p>Put the cursor on a memory access in a kernel.</p>'}`;
}

export class LanesPanel {
  private panel?: vscode.WebviewPanel;
  private editor?: vscode.TextEditor;
  private updates = 0;

  constructor(private readonly server: Server) {}

  async show(): Promise<void> {
    if (!this.panel) {
      const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      this.panel = vscode.window.createWebviewPanel('lanewise.lanes', 'Lanes', beside);
      this.panel.webview.html = page([]);
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    await this.follow();
  }

  /** Between accesses the last one stays up, so that the panel does not blink as the cursor moves. */
  async follow(): Promise<void> {
    this.editor = vscode.window.activeTextEditor ?? this.editor;
    if (!this.panel || !this.editor) return;
    const update = ++this.updates;
    const views = await this.server.lanesAt(this.editor.document, this.editor.selection.active);
    if (update === this.updates && views?.length) this.draw(views);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private draw(views: LaneView[]): void {
    if (this.panel) this.panel.webview.html = page(views);
  }
}
