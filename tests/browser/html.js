import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { example, launchBrowser, report, scratch } from './support.js';

const markup = '</div><script>document.title = "ran"</script><img src=x onerror="document.title = \'ran\'">&lt;';

test('the page shows the source as text, with its heat and its pictures', async (context) => {
  writeFileSync(join(scratch, '<b>k.cu'), example.replace('tile[tx][ty]', `tile[tx /* ${markup} */][ty]`));
  writeFileSync(join(scratch, 'report.html'), report('html'));
  const browser = await launchBrowser();
  context.after(() => browser.close());
  const page = await browser.newPage();
  /** @type {string[]} */
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  const address = pathToFileURL(join(scratch, 'report.html')).href;
  await page.goto(address);

  assert.match(await page.locator('#summary').innerText(), /^Checked 2 kernels.*2 warnings/);
  assert.equal(await page.locator('h2').innerText(), '<b>k.cu');
  const hotLines = page.locator('summary.hot');
  assert.deepEqual(await hotLines.evaluateAll((lines) => lines.map((line) => line.dataset.line)), ['7', '16']);
  assert.ok((await hotLines.last().innerText()).includes(markup));

  const picture = page.getByRole('img', { name: 'one warp wants 32 words from bank 0' });
  assert.ok(await picture.isHidden());
  await hotLines.last().click();
  assert.ok(await picture.isVisible());
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, 'html.png'), fullPage: true });
  await page.getByRole('link', { name: 'k.cu:16' }).click();
  assert.match(await page.locator(':target').innerText(), /32-way/);

  assert.equal(await page.locator('script, img').count(), 0);
  assert.equal(await page.title(), 'lanewise report');
  assert.deepEqual(requests, [address]);
});
