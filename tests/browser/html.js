/* global document, getComputedStyle, innerHeight, innerWidth -- in the functions that run in the page */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { example, launchBrowser, report, scratch } from './support.js';

const markup = '</div><script>document.title = "ran"</script><img src=x onerror="document.title = \'ran\'">&lt;';

const racy = `${'// The kernel is far down its file.\n'.repeat(120)}__global__ void reverse(float *data, const float *scale) {
  __shared__ float line[64];
  line[threadIdx.x] = data[threadIdx.x] * scale[2 * threadIdx.x];
  for (int i = 0; i < 100; i++) data[64 * i + threadIdx.x] = line[63 - threadIdx.x];
}
__global__ void opaque(float *data) { undeclared_helper(data); }
${'// More follows.\n'.repeat(120)}`;

writeFileSync(join(scratch, '<b>k.cu'), example.replace('tile[tx][ty]', `tile[tx /* ${markup} */][ty]`));
writeFileSync(join(scratch, 'z_reverse_with_a_name_that_is_too_long_for_a_telephone.cuh'), racy);
writeFileSync(
  join(scratch, 'run.cu'),
  '#include "z_reverse_with_a_name_that_is_too_long_for_a_telephone.cuh"\n#include "missing.h"\n' +
    'void run(float *data, float *scale) { reverse<<<1, 64>>>(data, scale); }\n',
);
writeFileSync(join(scratch, 'report.html'), report('html'));
const address = pathToFileURL(join(scratch, 'report.html')).href;
const browser = await launchBrowser();
after(() => browser.close());

/** @param {import('playwright-core').Page} page @param {string} name */
async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `html-${name}.png`) });
}

/** Whether all of it is on the screen, with nothing on top. @param {import('playwright-core').Locator} locator */
function isInView(locator) {
  return locator.evaluate((element) => {
    const box = element.getBoundingClientRect();
    const inside = box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
    return inside && element.contains(document.elementFromPoint(box.left + box.width / 2, box.top + 2));
  });
}

test('the page opens on the errors, then ranks the causes, and names every kernel', async () => {
  const page = await browser.newPage();
  await page.goto(address);
  assert.deepEqual(await page.locator('h2').allInnerTexts(), ['Errors', 'Warnings', 'Notes', 'Kernels', 'Source']);
  assert.match(await page.locator('.finding').first().innerText(), /^error race/);
  const warnings = await page.locator('#warnings .finding').allInnerTexts();
  const shares = warnings.map((text) => Number(/(\d+)% of this kernel's/.exec(text)?.[1]));
  assert.ok(shares.length === 2 && shares[0] > shares[1], shares.join());
  assert.ok(await page.locator('#notes .finding').first().isHidden());
  const kernels = await page.locator('#kernels li').allInnerTexts();
  assert.equal(kernels.length, 4);
  assert.match(kernels[0], /^has a race reverse/);
  assert.match(kernels[1], /^not fully analysed opaque[^]*missing\.h was not found/);
  assert.doesNotMatch((await page.locator('body').textContent()) ?? '', /`/);
  const dead = await page.locator('a').evaluateAll((links) =>
    links.map((link) => link.getAttribute('href') ?? '').filter((href) => !document.getElementById(href.slice(1))),
  );
  assert.deepEqual(dead, []);
});

/** @type {[string, 'light' | 'dark', number][]} */
const screens = [
  ['light', 'light', 1200],
  ['dark', 'dark', 1200],
  ['narrow', 'light', 390],
];
for (const [name, colorScheme, width] of screens) {
  test(`a link lands with its line and its file's name in view (${name})`, async () => {
    const page = await browser.newPage({ colorScheme, viewport: { width, height: 760 } });
    await page.goto(address);
    assert.ok(await isInView(page.locator('#errors p')));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    await screenshot(page, `${name}-top`);

    await page.locator('#errors a').click();
    const line = page.locator(':target .line');
    assert.match(await line.innerText(), /line\[63 - threadIdx\.x\]/);
    assert.ok(await isInView(line));
    assert.ok(await isInView(page.locator('h3', { hasText: 'z_reverse' })));
    const colour = await line.evaluate((element) => getComputedStyle(element).backgroundColor);
    const [red, green] = (colour.match(/\d+/g) ?? []).map(Number);
    assert.ok(red > 2 * green, colour);
    await screenshot(page, `${name}-race`);

    await page.locator(':target li', { hasText: "the other thread's store" }).getByRole('link').click();
    assert.match(await page.locator(':target .line.error').innerText(), /line\[threadIdx\.x\] =/);
    await page.locator('.card li', { hasText: 'launched here' }).last().getByRole('link').click();
    assert.match(await line.innerText(), /reverse<<<1, 64>>>/);
    assert.ok((await isInView(line)) && (await isInView(page.locator('h3', { hasText: 'run.cu' }))));
  });
}

test('the page shows the source as text, with its heat and its pictures', async () => {
  const page = await browser.newPage();
  /** @type {string[]} */
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(address);

  assert.match(await page.locator('#summary').innerText(), /^Checked 4 kernels.*2 warnings/);
  assert.equal(await page.locator('h3').first().innerText(), '<b>k.cu');
  const hotLines = page.locator('summary.hot');
  assert.deepEqual(await hotLines.evaluateAll((lines) => lines.map((line) => line.dataset.line)), ['7', '16']);
  assert.ok((await hotLines.last().innerText()).includes(markup));

  const picture = page.getByRole('img', { name: 'one warp wants 32 words from bank 0' });
  assert.ok(await picture.isHidden());
  await hotLines.last().click();
  assert.ok(await picture.isVisible());
  await page.locator('#warnings').getByRole('link', { name: 'k.cu:16' }).click();
  await screenshot(page, 'picture');
  assert.match(await page.locator(':target').innerText(), /32-way/);

  assert.equal(await page.locator('script, img').count(), 0);
  assert.equal(await page.title(), 'lanewise report');
  assert.deepEqual(requests, [address]);
});
