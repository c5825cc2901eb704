// Usage: slow-build.js LOG SECONDS. Prints the log a line at a time, pausing for that long in all.
import fs from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';

const PAUSES = 200;

const [log, seconds] = process.argv.slice(2);
const lines = fs.readFileSync(log, 'latin1').split(/(?<=\n)/);
const share = Math.ceil(lines.length / PAUSES);
for (let pause = 0; pause < PAUSES; pause++) {
  for (const line of lines.slice(pause * share, (pause + 1) * share)) process.stdout.write(line, 'latin1');
  await sleep(1000 * Number(seconds) / PAUSES);
}
