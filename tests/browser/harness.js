// A loopback server for the built site, and the browsers that the tests drive.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import {chromium} from 'playwright-core';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const DIST = path.join(ROOT, 'dist');
const TYPES = {'.html': 'text/html; charset=utf-8', '.js': 'text/javascript', '.wasm': 'application/wasm', '.css': 'text/css'};

export function findBrowser(variable, names) {
  return process.env[variable] || execFileSync('bash', ['-c', `type -P ${names} | head -n 1`], {encoding: 'utf8'}).trim();
}

/** The headless shell comes first, as it opens a page in less than half the time. */
export const CHROMIUM = findBrowser('CHROMIUM', 'chromium-headless-shell chromium chromium-browser google-chrome');

export const launchChromium = (args = []) => chromium.launch({
  args,
  executablePath: CHROMIUM,
  ignoreDefaultArgs: ['--hide-scrollbars'],
});

/** Serves the site under /some/path/, and whatever is put in `routes`: a body, or a function of request and response. */
export async function serve(headers = {}) {
  const routes = new Map();
  const server = http.createServer((request, response) => {
    const {pathname} = new URL(request.url, 'http://localhost');
    const file = pathname.startsWith('/some/path/') && path.join(DIST, pathname.slice('/some/path/'.length) || 'index.html');
    const body = routes.get(pathname) ?? (file && fs.existsSync(file) ? fs.readFileSync(file) : undefined);
    if (typeof body === 'function') return body(request, response);
    if (body === undefined) return response.writeHead(404, headers).end();
    const type = TYPES[path.extname(file || pathname)] ?? 'text/plain';
    response.writeHead(200, {'content-type': type, 'content-length': Buffer.byteLength(body), ...headers}).end(body);
  });
  await new Promise(done => server.listen(0, '127.0.0.1', done));
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {origin, site: `${origin}/some/path/`, routes, close: () => server.close().closeAllConnections()};
}
