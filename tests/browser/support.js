import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';

export const program = process.env.LANEWISE ?? 'lanewise';
export const example = readFileSync(new URL('../../docs/examples/transpose.cu', import.meta.url), 'utf8');

/** A folder that is removed when the process ends. */
export const scratch = mkdtempSync(join(tmpdir(), 'lanewise-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

/** @param {string} format */
export function report(format) {
  return execFileSync(program, ['--check', '--fail-on=never', `--format=${format}`], { cwd: scratch, encoding: 'utf8' });
}

export function launchBrowser() {
  return chromium.launch({ executablePath: process.env.CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });
}
