// Checks that a page comes to show the cause of tests/fixtures/obs.log among its rows.
// Usage: check-page.js [--choose LOG] -- ADDRESS [SERVER…]
// SERVER is a command that prints its address, which ADDRESS then starts from. LOG is given to the page's file picker.
import {spawn} from 'node:child_process';
import readline from 'node:readline';
import {parseArgs, stripVTControlCharacters} from 'node:util';
import {launchChromium} from '../tests/browser/harness.js';

const CAUSE = "'uint32_t' was not declared";

async function addressOf(server) {
  for await (const line of readline.createInterface(server.stdout)) {
    const address = /http:\/\/127\.0\.0\.1:\d+\//.exec(stripVTControlCharacters(line));
    if (address) return address[0];
  }
  throw new Error('the server ended without printing its address');
}

const {values, positionals} = parseArgs({allowPositionals: true, options: {choose: {type: 'string'}}});
const [address, program, ...words] = positionals;
const browser = await launchChromium();
const server = program ? spawn(program, words, {stdio: ['pipe', 'pipe', 'inherit']}) : undefined;
try {
  const page = await browser.newPage();
  page.on('pageerror', error => console.error(error));
  await page.goto(new URL(address, server && await addressOf(server)).href);
  if (values.choose) await page.locator('input[type=file]').first().setInputFiles(values.choose);
  await page.locator('[data-line]', {hasText: CAUSE}).first().waitFor();
} finally {
  server?.kill();
  await browser.close();
}
