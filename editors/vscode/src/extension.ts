import * as vscode from 'vscode';
import { askBlock, select, showRule } from './commands';
import { LanesPanel, type Target, panelType, turnDialCommand } from './panel';
import { Server } from './server';

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context.asAbsolutePath(`dist/server/bin/lanewise${process.platform === 'win32' ? '.exe' : ''}`));
  const panel = new LanesPanel(server);
  running = server;
  context.subscriptions.push(
    server,
    vscode.commands.registerCommand('lanewise.restart', () => server.restart()),
    vscode.commands.registerCommand('lanewise.showLog', () => {
      server.log.show();
    }),
    vscode.commands.registerCommand('lanewise.showLanes', (target?: Target) => panel.show(target)),
    vscode.commands.registerCommand(turnDialCommand, (dials: number[]) => panel.turn(dials)),
    vscode.commands.registerCommand('lanewise.askBlock', (uri: string, kernel: string, shape: string) => {
      askBlock(server, uri, kernel, shape);
    }),
    vscode.commands.registerCommand('lanewise.select', select),
    vscode.commands.registerCommand('lanewise.showRule', showRule),
    vscode.window.registerWebviewPanelSerializer(panelType, { deserializeWebviewPanel: (restored) => panel.adopt(restored) }),
    vscode.window.onDidChangeTextEditorSelection(() => panel.follow()),
    vscode.workspace.onDidChangeTextDocument((event) => {
      panel.track(event);
    }),
    vscode.window.onDidChangeActiveTextEditor(() => panel.follow()),
    server.onAnalysed(() => panel.follow()),
    vscode.window.onDidChangeActiveTextEditor(async () => {
      server.updateVisibility();
      await panel.follow();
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
