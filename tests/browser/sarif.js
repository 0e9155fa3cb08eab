import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv';
import { example, report, scratch } from './support.js';

const require = createRequire(import.meta.url);

test('the report is valid SARIF 2.1.0, with what GitHub needs', () => {
  writeFileSync(join(scratch, 'a é#.cu'), example.replace('__syncthreads();', ''));
  writeFileSync(join(scratch, 'binary.cu'), '\0');
  const log = JSON.parse(report('sarif'));

  const ajv = new Ajv({ schemaId: 'auto', format: 'full' });
  ajv.addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'));
  const validate = ajv.compile(require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'));
  assert.ok(validate(log), ajv.errorsText(validate.errors));
  assert.ok(!validate({ ...log, runs: [{}] }), 'the schema should refuse a run without a tool');

  /** @type {{tool: any, results: any[]}} */
  const { tool, results } = log.runs[0];
  assert.deepEqual(results.map((result) => result.ruleId).sort(), ['bank-conflict', 'not-analysed', 'race', 'uncoalesced']);
  for (const rule of tool.driver.rules) {
    assert.ok(rule.shortDescription.text && rule.fullDescription.text && rule.help.text.includes('## Fixed'), rule.id);
    assert.doesNotMatch(rule.help.markdown, /\]\([^)]*\.md/, `${rule.id} links to a page that only a checkout has`);
  }
  const hashes = (/** @type {any[]} */ list) => list.map((result) => result.partialFingerprints.primaryLocationLineHash);
  assert.equal(new Set(hashes(results)).size, results.length);
  for (const hash of hashes(results)) assert.match(hash, /^[0-9a-f]{16}:1$/);
  writeFileSync(join(scratch, 'a é#.cu'), `\n\n${example.replace('__syncthreads();', '')}`);
  assert.deepEqual(hashes(JSON.parse(report('sarif')).runs[0].results), hashes(results));
  assert.deepEqual(results[0].locations[0].physicalLocation, {
    artifactLocation: { uri: 'a%20%C3%A9%23.cu', uriBaseId: '%SRCROOT%' },
    region: { startLine: 7, startColumn: 23, endLine: 7, endColumn: 37 },
  });
});
