import * as vscode from 'vscode';
import { LanesPanel, turnDialCommand } from './panel';
import { Server } from './server';

let running: Server | undefined;

async function askBlock(uri: string, kernel: string): Promise<void> {
  const shape = await vscode.window.showInputBox({
    title: `Try a block shape for ${kernel}`,
    prompt: 'Threads along x, y and z. Leave it empty to go back to the launch in the source.',
    placeHolder: '32,8',
  });
  if (shape !== undefined) await vscode.commands.executeCommand('lanewise.setBlock', uri, kernel, shape);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context.asAbsolutePath('dist/server/bin/lanewise'));
  const panel = new LanesPanel(server);
  running = server;
  context.subscriptions.push(
    server,
    panel,
    vscode.commands.registerCommand('lanewise.restart', () => server.restart()),
    vscode.commands.registerCommand('lanewise.showLog', () => {
      server.log.show();
    }),
    vscode.commands.registerCommand('lanewise.showLanes', () => panel.show()),
    vscode.commands.registerCommand(turnDialCommand, (dials: number[]) => panel.turn(dials)),
    vscode.commands.registerCommand('lanewise.askBlock', askBlock),
    vscode.window.onDidChangeTextEditorSelection(() => panel.follow()),
    vscode.languages.onDidChangeDiagnostics(() => panel.follow()),
    vscode.window.onDidChangeActiveTextEditor(() => {
      server.updateVisibility();
    }),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (['lanewise.path', 'lanewise.useDaemon'].some((name) => event.affectsConfiguration(name))) await server.restart();
      else if (event.affectsConfiguration('lanewise')) await server.sendSettings();
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
