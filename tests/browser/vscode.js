// Drives a real VS Code workbench, served by code-server, with the packaged extension.
// With SCREENSHOTS set to a folder, it also leaves pictures of the editor there.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import { example, launchBrowser, program, scratch } from './support.js';

/** @typedef {import('playwright-core').Page} Page */

const codeServer = process.env.CODE_SERVER ?? 'code-server';
const workspace = join(scratch, 'kernels');
const folders = ['--user-data-dir', join(scratch, 'data'), '--extensions-dir', join(scratch, 'extensions')];
// code-server needs the Node.js that is installed beside it.
const env = {
  ...process.env,
  PATH: dirname(codeServer) + delimiter + process.env.PATH,
  EXTENSIONS_GALLERY: '{}',
  XDG_CONFIG_HOME: scratch,
  XDG_DATA_HOME: scratch,
};

/** @param {'User' | 'Machine'} scope @param {Record<string, unknown>} settings */
function writeSettings(scope, settings) {
  mkdirSync(join(scratch, 'data', scope), { recursive: true });
  writeFileSync(join(scratch, 'data', scope, 'settings.json'), JSON.stringify(settings));
}

function prepareWorkspace() {
  mkdirSync(workspace);
  writeFileSync(join(workspace, 'transpose.cu'), example);
  writeSettings('User', {
    'workbench.startupEditor': 'none',
    'workbench.colorTheme': 'Dark Modern',
    'workbench.secondarySideBar.defaultVisibility': 'hidden',
    'chat.disableAIFeatures': true,
    'editor.hover.above': false,
    'editor.minimap.enabled': false,
    'editor.quickSuggestions': { other: false },
    'git.enabled': false,
    'telemetry.telemetryLevel': 'off',
  });
}

/** Resolves to the host and port that it listens on. @param {import('node:test').TestContext} context */
async function startWorkbench(context) {
  execFileSync(codeServer, [...folders, '--install-extension', join(dirname(program), 'lanewise.vsix')], { env });
  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-proxy', '--disable-workspace-trust'];
  const address = ['--bind-addr', '127.0.0.1:0', '--auth', 'none'];
  // It gets a process group, since its launcher may be a script that passes on no signal.
  const server = spawn(codeServer, [...folders, ...quiet, ...address], { env, detached: true });
  context.after(async () => {
    if (server.pid && server.exitCode === null && process.kill(-server.pid)) await once(server, 'close');
  });
  let output = '';
  for await (const chunk of server.stdout.iterator({ destroyOnReturn: false })) {
    const address = /listening on http:\/\/([\d.:]+)/.exec((output += chunk));
    if (address) return address[1];
  }
  throw new Error(`code-server did not start:\n${output}`);
}

/** @param {Page} page @param {string} name */
async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, name) });
}

/** Runs a command, or with a leading colon goes to a line and column. @param {Page} page @param {string} text */
async function palette(page, text) {
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill(text);
  const label = text.startsWith(':') ? text.split(':')[1] : text.slice(1);
  await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: label }).waitFor();
  await page.keyboard.press('Enter');
  await page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
}

/** @param {Page} page @param {number} count */
async function awaitSquiggles(page, count) {
  const squiggles = page.locator('.squiggly-warning');
  await squiggles.nth(count - 1).waitFor();
  await squiggles.nth(count).waitFor({ state: 'detached' });
}

test('the extension shows the lanes, and follows a fix', async (context) => {
  prepareWorkspace();
  const address = await startWorkbench(context);
  const browser = await launchBrowser();
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1000, height: 720 }, deviceScaleFactor: 1.5 });
  page.setDefaultTimeout(90_000);
  const payload = JSON.stringify([['openFile', `vscode-remote://${address}${workspace}/transpose.cu`]]);
  await page.goto(`http://${address}/?folder=${workspace}&payload=${encodeURIComponent(payload)}`);

  await awaitSquiggles(page, 2);
  await page.locator('.view-line', { hasText: '32-way' }).waitFor();
  await page.locator('.codelens-decoration', { hasText: /transpose.cu:23.*race-free/ }).waitFor();
  await page.locator('.statusbar-item', { hasText: 'lanewise' }).waitFor();

  await palette(page, '>Close Primary Side Bar');
  await palette(page, ':16:39');
  await palette(page, '>Show or Focus Hover');
  const hover = page.locator('.monaco-hover', { hasText: '32 wavefronts per request, ideal 1' });
  assert.match(await hover.innerText(), /stride 128 B · aligned to 4 B · unique per thread/);
  const drawnWidth = await hover.locator('img').evaluate(async (/** @type {HTMLImageElement} */ image) => {
    await image.decode();
    return image.naturalWidth;
  });
  assert.ok(drawnWidth > 0);
  await screenshot(page, 'hover.png');
  await page.keyboard.press('Escape');

  await palette(page, '>Show Lanes Beside the Editor');
  const panel = page.frameLocator('iframe.webview').frameLocator('#active-frame');
  await panel.getByText('first block: 32 wavefronts per request').waitFor();
  await palette(page, ':7:25');
  await panel.getByText('first block: 32 sectors per request').waitFor();
  await panel.getByRole('link', { name: 'Next warp' }).click();
  await panel.getByText('warp 1 (0 to 31)').waitFor();
  await palette(page, '>Focus First Editor Group');
  await palette(page, '>Toggle between Light/Dark Themes');
  await page.locator('.monaco-workbench.vs').waitFor();
  await screenshot(page, 'panel.png');

  // The editor drops a request for actions if the focus or the theme is still changing, so a user would ask again.
  const padding = page.locator('.action-widget').getByText('Pad the rows of tile by 1');
  for (let attempt = 0; attempt < 4 && !(await padding.isVisible()); attempt++) {
    await page.keyboard.press('Escape');
    await palette(page, ':16:39');
    await page.keyboard.press('Control+.');
    await padding.waitFor({ timeout: 15000 }).catch(() => undefined);
  }
  await padding.waitFor();
  await page.keyboard.press('Enter');
  await awaitSquiggles(page, 1);
  await page.locator('.view-line', { hasText: '32-way' }).waitFor({ state: 'detached' });

  await page.locator('.codelens-decoration a').first().click();
  await page.getByPlaceholder('32,8').fill('16,16');
  await page.keyboard.press('Enter');
  await page.locator('.codelens-decoration', { hasText: /block.16×16/ }).waitFor();

  writeSettings('Machine', { 'lanewise.path': '/no/such/lanewise' });
  await page.reload();
  await page.locator('.notification-toast', { hasText: 'could not run /no/such/lanewise' }).waitFor();
});
