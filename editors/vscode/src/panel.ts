// The side panel, which draws the access at the cursor large and steps through its warps and trips.
// Its page runs no script: each step is a link to a command.
import * as vscode from 'vscode';
import type { Dial, LaneView, Server } from './server';

export const turnDialCommand = 'lanewise.turnDial';
export const panelType = 'lanewise.lanes';

/** Where a hover's link points. */
export interface Target {
  uri: string;
  position: { line: number; character: number };
}

/** A place in an access, which moves as the text before it is edited. */
interface Anchor {
  document: vscode.TextDocument;
  offset: number;
  isAtEnd: boolean;
}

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

function image(description: string, svg: string | null): string {
  return svg ? `<img alt="${description}" src="data:image/svg+xml,${escape(encodeURIComponent(svg))}">` : '';
}

function section({ facts, race, svg, context, dials, request }: LaneView): string {
  const [title = '', ...lines] = facts.split('\n');
  const picture = image("One warp's lanes", svg);
  const threads = image('The two threads of the race', race);
  const chosen = request ? `${dials.map(dialRow).join('')}<p>In the first block: ${escape(request)}</p>` : '';
  return `<h3>${escape(title)}</h3><p>${escape(lines.join('\n'))}</p>${threads}${chosen}${picture}${contextList(context)}`;
}

function page(views: LaneView[]): string {
  return `<!DOCTYPE html>
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
    <style>
      h3 { font-family: var(--vscode-editor-font-family) }
      p { white-space: pre-line; line-height: 1.5 }
      img { display: block; width: 100%; max-width: 640px; margin: 1em 0 }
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
  private anchor?: Anchor;
  /** They stay as the cursor moves, so that one warp can be followed from access to access. */
  private dials: number[] = [];
  private updates = 0;

  constructor(private readonly server: Server) {}

  async show(target?: Target): Promise<void> {
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === target?.uri);
    if (editor && target) {
      const { line, character } = target.position;
      editor.selection = new vscode.Selection(line, character, line, character);
      this.editor = editor;
    }
    this.panel?.reveal(undefined, true);
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    await (this.panel ? this.follow() : this.adopt(vscode.window.createWebviewPanel(panelType, 'Lanes', beside)));
  }

  /** Takes a new panel, or the one that VS Code brings back after a reload. */
  async adopt(panel: vscode.WebviewPanel): Promise<void> {
    this.panel?.dispose();
    this.panel = panel;
    panel.webview.options = { enableCommandUris: [turnDialCommand] };
    panel.webview.html = page([]);
    panel.onDidDispose(() => {
      if (this.panel === panel) this.panel = undefined;
    });
    await this.follow();
  }

  /** Between accesses the last one stays up, so that the panel does not blink as the cursor moves. */
  async follow(): Promise<void> {
    this.editor = vscode.window.activeTextEditor ?? this.editor ?? vscode.window.visibleTextEditors[0];
    const update = ++this.updates;
    if (this.editor && (await this.draw(update, this.editor.document, this.editor.selection.active))) return;
    const anchor = this.anchor;
    if (anchor && (await this.draw(update, anchor.document, anchor.document.positionAt(anchor.offset)))) return;
    this.anchor = undefined;
    if (this.panel) this.panel.webview.html = page([]);
  }

  track({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const anchor = this.anchor;
    if (anchor?.document !== document) return;
    for (const { rangeOffset, rangeLength, text } of contentChanges) {
      if (rangeOffset > anchor.offset || (rangeOffset === anchor.offset && anchor.isAtEnd)) continue;
      anchor.offset = Math.max(anchor.offset - rangeLength, rangeOffset) + text.length;
    }
  }

  async turn(dials: number[]): Promise<void> {
    this.dials = dials;
    await this.follow();
  }

  /** False if there is no access there. Where the server cannot say yet, it tells us when it can. */
  private async draw(update: number, document: vscode.TextDocument, position: vscode.Position): Promise<boolean> {
    const version = document.version;
    const views = this.panel && (await this.server.lanesAt(document, position, this.dials));
    if (!this.panel || !views || update !== this.updates || version !== document.version) return true;
    const end = views[0]?.range.end;
    if (!end) return false;
    const isAtEnd = end.line === position.line && end.character === position.character;
    this.anchor = { document, offset: document.offsetAt(position), isAtEnd };
    this.panel.webview.html = page(views);
    return true;
  }
}
