// The side panel, which draws the access at the cursor large and steps through its warps and trips.
// Its page runs no script: each step is a link to a command.
import * as vscode from 'vscode';
import type { Dial, LaneView, Server } from './server';

export const turnDialCommand = 'lanewise.turnDial';

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${String(character.charCodeAt(0))};`);
}

/** What the server puts between backticks is code. */
function prose(text: string): string {
  return escape(text).replace(/`([^`\n]+)`/g, '<code>$1</code>');
}

function dialRow(dial: Dial, index: number, dials: Dial[]): string {
  const last = dial.count - 1;
  const link = (sign: string, label: string, target: number): string => {
    if (target < 0 || target > last || target === dial.chosen) return `<span class="step idle">${sign}</span>`;
    const turned = dials.map(({ chosen }, at) => (at === index ? target : chosen));
    const query = encodeURIComponent(JSON.stringify([turned]));
    const title = escape(`${label} ${dial.name}`);
    return `<a class="step" href="command:${turnDialCommand}?${query}" title="${title}" aria-label="${title}">${sign}</a>`;
  };
  const back = link('«', 'First', 0) + link('‹', 'Previous', dial.chosen - 1);
  const forth = link('›', 'Next', dial.chosen + 1) + link('»', 'Last', last);
  return `<div>${back}${forth} ${escape(dial.name)} <b>${String(dial.chosen)}</b> (0 to ${String(last)})</div>`;
}

/** The launch, and then lines that mostly start with a label. */
function contextList(context: string): string {
  const [launch = '', ...lines] = context.split('\n');
  const rows = lines.map((line) => {
    const [, label = '', text = line] = /^(\w+): (.*)$/.exec(line) ?? [];
    return `<dt>${escape(label)}</dt><dd>${prose(text)}</dd>`;
  });
  return `<p class="faint">${escape(launch)}</p><dl>${rows.join('')}</dl>`;
}

function section({ facts, svg, context, dials, request }: LaneView): string {
  const [title = '', ...lines] = facts.split('\n');
  const picture = svg ? `<img alt="One warp's lanes" src="data:image/svg+xml,${escape(encodeURIComponent(svg))}">` : '';
  const chosen = request ? `${dials.map(dialRow).join('')}<p>In the first block: ${escape(request)}</p>` : '';
  return `<h3>${escape(title)}</h3><p>${escape(lines.join('\n'))}</p>${chosen}${picture}${contextList(context)}`;
}

function page(views: LaneView[]): string {
  return `<!DOCTYPE html>
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
    <style>
      h3 { font-family: var(--vscode-editor-font-family) }
      p { white-space: pre-line; line-height: 1.5 }
      img { width: 100% }
      .faint, dt { color: var(--vscode-descriptionForeground) }
      dl { display: grid; grid-template-columns: auto 1fr; gap: .4em .8em; line-height: 1.5 }
      dd { margin: 0 }
      code { color: inherit; background: none; padding: 0; font-family: var(--vscode-editor-font-family) }
      .step { display: inline-block; width: 1.7em; margin: 1px; border-radius: 3px; text-align: center; line-height: 1.6;
        text-decoration: none; color: var(--vscode-button-foreground); background: var(--vscode-button-background) }
      a.step:hover { color: var(--vscode-button-foreground); background: var(--vscode-button-hoverBackground) }
      .idle { opacity: .3 }
    </style>
    ${views.map(section).join('<hr>') || '<p>Put the cursor on a memory access in a kernel.</p>'}`;
}

export class LanesPanel {
  private panel?: vscode.WebviewPanel;
  private editor?: vscode.TextEditor;
  private shown?: { document: vscode.TextDocument; position: vscode.Position };
  /** They stay as the cursor moves, so that one warp can be followed from access to access. */
  private dials: number[] = [];
  private updates = 0;

  constructor(private readonly server: Server) {}

  async show(): Promise<void> {
    if (!this.panel) {
      const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      this.panel = vscode.window.createWebviewPanel('lanewise.lanes', 'Lanes', beside, { enableCommandUris: [turnDialCommand] });
      this.panel.webview.html = page([]);
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    await this.follow();
  }

  async follow(): Promise<void> {
    this.editor = vscode.window.activeTextEditor ?? this.editor;
    if (this.editor) await this.draw(this.editor.document, this.editor.selection.active);
  }

  async turn(dials: number[]): Promise<void> {
    this.dials = dials;
    if (this.shown) await this.draw(this.shown.document, this.shown.position);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  /** Between accesses the last one stays up, so that the panel does not blink as the cursor moves. */
  private async draw(document: vscode.TextDocument, position: vscode.Position): Promise<void> {
    const update = ++this.updates;
    const views = this.panel && (await this.server.lanesAt(document, position, this.dials));
    if (!this.panel || update !== this.updates || !views?.length) return;
    this.shown = { document, position };
    this.panel.webview.html = page(views);
  }
}
