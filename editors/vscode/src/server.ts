// The language server's process, and the status item that reports on it.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { CloseAction, ErrorAction, ExecuteCommandRequest, LanguageClient, type Range, RevealOutputChannelOn } from 'vscode-languageclient/node';

const gpuLanguages = ['cuda-cpp', 'hip', 'opencl', 'wgsl'];
const languages = [...gpuLanguages, 'c', 'cpp', 'python', 'rust'];
const serverSettings = ['target', 'defines', 'includes', 'inlayHints', 'codeLens'];
const restartsAfterCrashes = 2;

/** Which of `count` warps or trips is drawn, from 0. */
export interface Dial {
  name: string;
  chosen: number;
  count: number;
}

/** One access at the cursor, for one kernel instance and caller. */
export interface LaneView {
  range: Range;
  facts: string;
  race: string | null;
  svg: string | null;
  context: string;
  dials: Dial[];
  request: string | null;
}

function currentSettings(): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration('lanewise');
  return Object.fromEntries(serverSettings.map((name) => [name, settings.get(name)]));
}

/** A link to a rule's page would open its source, so it becomes one to a command that renders it. */
function uriFromServer(text: string): vscode.Uri {
  if (!/\/docs\/rules\/[a-z-]+\.md$/.test(text)) return vscode.Uri.parse(text);
  return vscode.Uri.from({ scheme: 'command', path: 'lanewise.showRule', query: JSON.stringify([Buffer.from(text).toString('hex')]) });
}

export class Server {
  private readonly analysed = new vscode.EventEmitter<void>();
  /** The server has something new to say about a document. */
  readonly onAnalysed = this.analysed.event;
  private readonly documentsWithKernels = new Set<string>();
  readonly log = vscode.window.createOutputChannel('lanewise');
  private readonly status = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Right);
  private client?: LanguageClient;
  private failed = false;
  private lastChange = Promise.resolve();

  constructor(private readonly bundledProgram: string) {
    this.status.name = 'lanewise';
  }

  /** Restarts wait for each other, so two can never leave two servers. */
  restart(): Promise<void> {
    this.lastChange = this.lastChange.then(async () => {
      await this.stop();
      await this.start();
    });
    return this.lastChange;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => {
      this.log.appendLine(`The server did not stop cleanly: ${String(error)}`);
    });
  }

  async sendSettings(): Promise<void> {
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification('workspace/didChangeConfiguration', { settings: { lanewise: currentSettings() } });
  }

  /** Undefined if the server cannot say just now. */
  async lanesAt(document: vscode.TextDocument, position: vscode.Position, dials: number[]): Promise<LaneView[] | undefined> {
    if (document.isClosed || !languages.includes(document.languageId)) return [];
    if (!this.client?.isRunning()) return undefined;
    const parameters = this.client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
    const views = this.client.sendRequest<LaneView[] | null>('lanewise/lanes', { ...parameters, dials });
    return views.then((found) => found ?? []).catch(() => undefined);
  }

  /** Resolves to what is wrong with the shape, if anything is. */
  async setBlock(uri: string, kernel: string, shape: string): Promise<string | undefined> {
    try {
      await this.client?.sendRequest(ExecuteCommandRequest.type, { command: 'lanewise.setBlock', arguments: [uri, kernel, shape] });
      return undefined;
    } catch (error) {
      return (error as Error).message;
    }
  }

  updateVisibility(): void {
    const document = vscode.window.activeTextEditor?.document;
    const isOurs = document && (gpuLanguages.includes(document.languageId) || this.documentsWithKernels.has(document.uri.toString()));
    if (this.failed || isOurs) this.status.show();
    else this.status.hide();
  }

  dispose(): void {
    this.analysed.dispose();
    this.status.dispose();
    this.log.dispose();
  }

  private async start(): Promise<void> {
    const settings = vscode.workspace.getConfiguration('lanewise');
    const program = settings.get<string>('path', '') || this.bundledProgram;
    try {
      const { stdout } = await promisify(execFile)(program, ['--version'], { timeout: 10_000 });
      this.log.appendLine(`Starting ${stdout.trim()} from ${program}`);
      this.client = this.createClient(program, settings);
      this.client.onNotification('lanewise/analysed', (outcome: { uri: string; kernels: number }) => {
        this.documentsWithKernels[outcome.kernels ? 'add' : 'delete'](outcome.uri);
        this.updateVisibility();
        this.analysed.fire();
      });
      await this.client.start();
      this.setStatus(false, `${stdout.trim()} is running. Click to show the lanes of the access at the cursor.`);
    } catch (error) {
      this.log.appendLine(String(error));
      void this.fail(`lanewise could not run ${program}. Set lanewise.path to a lanewise built for this machine.`);
    }
  }

  private createClient(program: string, settings: vscode.WorkspaceConfiguration): LanguageClient {
    let crashes = 0;
    const command = { command: program, args: settings.get('useDaemon') ? ['--stdio', '--use-daemon'] : ['--stdio'] };
    return new LanguageClient('lanewise', command, {
      documentSelector: ['file', 'untitled'].flatMap((scheme) => languages.map((language) => ({ scheme, language }))),
      initializationOptions: () => ({ ...currentSettings(), client: { svg: true, askBlock: true, select: true, panel: true } }),
      markdown: { isTrusted: { enabledCommands: ['lanewise.showLanes'] } },
      uriConverters: { code2Protocol: (uri) => uri.toString(), protocol2Code: uriFromServer },
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          if (++crashes <= restartsAfterCrashes) return { action: CloseAction.Restart, handled: true };
          void this.fail('The lanewise server keeps crashing. Close the file that you last opened, then restart it.');
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
  }

  private setStatus(failed: boolean, tooltip: string): void {
    this.failed = failed;
    this.status.text = failed ? '$(error) lanewise' : '$(graph) lanewise';
    this.status.tooltip = tooltip;
    this.status.command = failed ? 'lanewise.restart' : 'lanewise.showLanes';
    this.status.backgroundColor = failed ? new vscode.ThemeColor('statusBarItem.errorBackground') : undefined;
    this.updateVisibility();
  }

  private async fail(message: string): Promise<void> {
    this.setStatus(true, message);
    const choice = await vscode.window.showErrorMessage(message, 'Restart', 'Settings', 'Show Log');
    if (choice === 'Restart') await this.restart();
    if (choice === 'Settings') await vscode.commands.executeCommand('workbench.action.openSettings', 'lanewise.path');
    if (choice === 'Show Log') this.log.show();
  }
}
