// Drives a real VS Code workbench, served by code-server, with the packaged extension.
// With SCREENSHOTS set to a folder, it also leaves pictures of the editor there.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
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

const twins = `namespace a { __global__ void k(float *p) { p[threadIdx.x] = 0; } }
namespace b {
template <int N>
__global__ void k(float *p) { p[threadIdx.x * 8] = N; }
}
void run(float *p) { a::k<<<1, 64>>>(p); b::k<1><<<1, 32>>>(p); b::k<2><<<1, 32>>>(p); }
`;
const race = `__global__ void reverse(float *data) {
  __shared__ float tile[64];
  int t = threadIdx.x;
  for (int round = 0; round < 100; round++) {
    tile[t] = data[t];
    __syncthreads();
    data[t] = tile[63 - t];
  }
}
void run(float *data) { reverse<<<1, 64>>>(data); }
`;
const scatter = `import taichi as ti
x, grid = ti.Vector.field(2, float, 8192), ti.field(float, (128, 128))
@ti.kernel
def deposit():
  for p in x:
    base = int(x[p] * 128.0 - 0.5)
    grid[base] += 1
`;
const tiles = `import triton, triton.language as tl
@triton.jit
def clear(x, BLOCK: tl.constexpr):
    tl.store(x + (tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)) * 9, 0)
`;

/** @param {'User' | 'Machine'} scope @param {Record<string, unknown>} settings */
function writeSettings(scope, settings) {
  mkdirSync(join(scratch, 'data', scope), { recursive: true });
  writeFileSync(join(scratch, 'data', scope, 'settings.json'), JSON.stringify(settings));
}

function prepareWorkspace() {
  mkdirSync(workspace);
  writeFileSync(join(workspace, 'transpose.cu'), example);
  writeFileSync(join(workspace, 'twins.cu'), twins);
  writeFileSync(join(workspace, 'reverse.cu'), race);
  writeFileSync(join(workspace, 'k.wgsl'), '@compute @workgroup_size(64)\nfn main() { let x: u32 = 1; }\n');
  writeFileSync(join(workspace, 'plain.py'), 'print(1)\n');
  writeFileSync(join(workspace, 'scatter.py'), scatter);
  writeFileSync(join(workspace, 'tiles.py'), tiles);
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

/** Runs a command after `>`, goes to a line and column after `:`, or opens a file. @param {Page} page @param {string} text */
async function palette(page, text) {
  const label = text.startsWith(':') ? text.split(':')[1] : text.replace('>', '');
  const row = page.locator('.quick-input-list .monaco-list-row.focused', { hasText: label });
  const type = async () => {
    await page.keyboard.press('F1');
    await page.locator('.quick-input-box input').fill(text, { timeout: 10_000 });
    await row.waitFor({ timeout: 10_000 });
  };
  // The palette closes if a panel takes the focus meanwhile.
  await type().catch(type).catch(type).catch(type);
  await page.keyboard.press('Enter');
  await page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
}

/** @param {Page} page @param {number} count */
async function awaitSquiggles(page, count) {
  const squiggles = page.locator('.squiggly-warning');
  await squiggles.nth(count - 1).waitFor();
  await squiggles.nth(count).waitFor({ state: 'detached' });
}

/** Leaves a picture in each theme, once `prepare` has run under it.
 * @param {Page} page @param {string} name @param {() => Promise<unknown>} [prepare] */
async function screenshots(page, name, prepare) {
  for (const [theme, style] of process.env.SCREENSHOTS ? [['light', 'vs'], ['dark', 'vs-dark']] : []) {
    await palette(page, '>Toggle between Light/Dark Themes');
    await page.locator(`.monaco-workbench.${style}`).waitFor();
    await prepare?.();
    await page.waitForTimeout(1000);
    await page.screenshot({ path: join(process.env.SCREENSHOTS ?? '', `${name}-${theme}.png`) });
  }
}

/** @param {Page} page @param {string} name */
async function open(page, name) {
  await palette(page, '>Focus First Editor Group');
  await palette(page, name);
  await page.locator('.tab.active', { hasText: name }).waitFor();
}

/** @param {Page} page @param {string} place @param {string} text */
async function hoverAt(page, place, text) {
  await palette(page, place);
  await palette(page, '>Show or Focus Hover');
  const hover = page.locator('.monaco-hover', { hasText: text });
  await hover.waitFor();
  return hover;
}

/** Its picture, and the row with Quick Fix, show without scrolling. @param {import('playwright-core').Locator} hover */
async function assertFits(hover) {
  await hover.getByText(/Quick Fix|No quick fixes/).waitFor();
  await hover.locator('img').evaluate((/** @type {HTMLImageElement} */ image) => image.decode());
  const height = await hover.locator('.monaco-hover-content').evaluate((content) => content.scrollHeight);
  assert.ok(height <= 250, `the hover is ${height} px high`);
}

/** The editor drops a request for actions if the focus or the theme is still changing, so a user would ask again.
 * @param {Page} page @param {string} place @param {string} title */
async function takeAction(page, place, title) {
  const action = page.locator('.action-widget').getByText(title);
  for (let attempt = 0; attempt < 4 && !(await action.isVisible()); attempt++) {
    await page.keyboard.press('Escape');
    await palette(page, place);
    await page.keyboard.press('Control+.');
    await action.waitFor({ timeout: 15000 }).catch(() => undefined);
  }
  const chosen = page.locator('.action-widget .focused', { hasText: title });
  for (let row = 0; row < 8 && !(await chosen.isVisible()); row++) await page.keyboard.press('ArrowDown');
  await chosen.waitFor();
  await page.keyboard.press('Enter');
}

/** @param {Page} page */
function panelOf(page) {
  return page.frameLocator('iframe.webview').frameLocator('#active-frame');
}

/** @param {Page} page */
async function hoversFit(page) {
  await awaitSquiggles(page, 2);
  await page.locator('.view-line', { hasText: '32-way' }).waitFor();
  await page.locator('.codelens-decoration', { hasText: /transpose.cu:23.*race-free/ }).waitFor();
  await page.locator('.statusbar-item', { hasText: 'lanewise' }).waitFor();
  await palette(page, '>Close Primary Side Bar');
  const conflict = () => hoverAt(page, ':16:39', '32 wavefronts per request, ideal 1');
  await screenshots(page, 'hover', conflict);
  const hover = await conflict();
  assert.match(await hover.innerText(), /stride 128 B · aligned to 4 B · unique per thread/);
  await assertFits(hover);
  await hover.getByText('bank-conflict', { exact: true }).click();
  await panelOf(page).getByRole('heading', { name: 'bank-conflict' }).waitFor();
  await page.locator('.tab', { hasText: 'bank-conflict.md' }).click({ button: 'middle' });
  await page.locator('iframe.webview').waitFor({ state: 'detached' });
}

/** @param {Page} page */
async function panelFollows(page) {
  const panel = panelOf(page);
  await (await hoverAt(page, ':16:39', 'wavefronts')).getByText('more', { exact: true }).click();
  await panel.getByText('first block: 32 wavefronts per request').waitFor();
  await screenshots(page, 'panel');
  await page.locator('[id="status.problems"]').click();
  await page.locator('.markers-panel .monaco-list-row', { hasText: 'uncoalesced' }).click();
  await panel.getByText('first block: 32 sectors per request').waitFor();
  await page.locator('[id="status.problems"]').click();

  await open(page, 'transpose.cu');
  await palette(page, ':1:1');
  await page.keyboard.press('Enter');
  await panel.getByText('from transpose.cu:23').waitFor();
  await panel.getByRole('link', { name: 'Next warp' }).click();
  await panel.getByText('warp 1 (0 to 31)').waitFor();

  await open(page, 'transpose.cu');
  await takeAction(page, ':17:39', 'Pad the rows of tile by 1');
  await awaitSquiggles(page, 1);
  await panel.getByText('first block: 1 wavefront per request').waitFor();
  await palette(page, ':1:1');
  await page.keyboard.press('Control+z');
  await panel.getByText('first block: 32 wavefronts per request').waitFor();

  await palette(page, ':17:39');
  await palette(page, '>File: Save All');
  await palette(page, '>Reload Window');
  await page.waitForEvent('load');
  await panel.getByText(/wavefronts per request|Put the cursor/).first().waitFor();
  await open(page, 'transpose.cu');
  await palette(page, ':17:39');
  await panel.getByText('first block: 32 wavefronts per request').waitFor();
}

/** @param {Page} page */
async function shapeIsKept(page) {
  await open(page, 'twins.cu');
  await palette(page, ':4:33');
  await panelOf(page).getByText(/^k<2> on sm_90/).waitFor();
  assert.equal(await panelOf(page).locator('img').count(), 1);
  await page.locator('.codelens-decoration a', { hasText: /block.32,/ }).click();
  const box = page.getByPlaceholder('32×8, 32x8 or 32 8');
  assert.equal(await box.inputValue(), '32');
  await box.fill('wide');
  await page.keyboard.press('Enter');
  await page.locator('.quick-input-message', { hasText: 'one to three positive numbers' }).waitFor();
  await box.fill('16 × 4');
  await page.keyboard.press('Enter');
  await page.locator('.codelens-decoration', { hasText: /block.16×4/ }).waitFor();
  await page.locator('.codelens-decoration', { hasText: /block.64,.*race-free/ }).waitFor();
  await palette(page, '>File: Save All');
  // The workbench shows no sign of when the file has been written.
  const saved = () => readFileSync(join(workspace, 'twins.cu'), 'utf8');
  for (let tries = 0; tries < 300 && !saved().includes('lanewise'); tries++) await page.waitForTimeout(100);
  assert.equal(saved(), twins.replace('template', '// lanewise: block 16,4\ntemplate'));
}

/** @param {Page} page */
async function raceShowsOnBothSides(page) {
  await open(page, 'reverse.cu');
  await page.locator('.squiggly-error').waitFor();
  await page.locator('.squiggly-info').waitFor();
  await palette(page, ':5:6');
  await panelOf(page).getByRole('img', { name: 'The two threads of the race' }).waitFor();
  await screenshots(page, 'race-panel');
  await palette(page, '>Close Editors in Other Groups');
  await screenshots(page, 'race', () => hoverAt(page, ':7:16', 'races with line 5'));
  await assertFits(await hoverAt(page, ':5:6', 'races with line 7'));
  await assertFits(await hoverAt(page, ':7:16', 'races with line 5'));

  await takeAction(page, ':7:16', 'Suppress race in all of reverse');
  await page.locator('.statusbar-item', { hasText: '(13 selected)' }).waitFor();
  await awaitSquiggles(page, 1);
  await page.keyboard.type('a test');
  await page.locator('.view-line', { hasText: /ignore\[race\].a.test$/ }).waitFor();
  await page.locator('.squiggly-error').waitFor({ state: 'detached' });
}

/** @param {Page} page */
async function otherLanguagesAreServed(page) {
  const status = page.locator('.statusbar-item', { hasText: 'lanewise' });
  await open(page, 'plain.py');
  await status.waitFor({ state: 'hidden' });
  await open(page, 'scatter.py');
  await status.waitFor();
  await page.locator('.codelens-decoration', { hasText: 'race-free' }).waitFor();
  const hover = await hoverAt(page, ':7:6', 'threads collide');
  assert.match(await hover.innerText(), /base\[0\] = int\(x\[…\] \* 128\.0 - 0\.5\)/);
  await open(page, 'tiles.py');
  await awaitSquiggles(page, 1);
  await page.locator('.codelens-decoration', { hasText: 'race-free' }).waitFor();
  await hoverAt(page, ':4:9', 'sectors per request');
  await open(page, 'k.wgsl');
  await page.locator('.view-line span:not(.mtk1)', { hasText: /^u32$/ }).waitFor();
}

/** @param {Page} page */
async function missingServerIsReported(page) {
  writeSettings('Machine', { 'lanewise.path': '/no/such/lanewise' });
  await page.reload();
  await page.locator('.notification-toast', { hasText: 'could not run /no/such/lanewise' }).waitFor();
}

test('the extension serves a user', async (context) => {
  prepareWorkspace();
  const address = await startWorkbench(context);
  const browser = await launchBrowser();
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1000, height: 720 }, deviceScaleFactor: process.env.SCREENSHOTS ? 1.5 : 1 });
  page.setDefaultTimeout(90_000);
  page.on('dialog', (dialog) => void dialog.accept());
  await page.goto(`http://${address}/?folder=${workspace}`);
  await page.locator('.explorer-item', { hasText: 'transpose.cu' }).dblclick();

  // Each starts where the last left off.
  for (const step of [hoversFit, panelFollows, shapeIsKept, raceShowsOnBothSides, otherLanguagesAreServed, missingServerIsReported]) {
    await step(page).catch(async (/** @type {unknown} */ error) => {
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, 'failure.png') });
      throw error;
    });
  }
});
