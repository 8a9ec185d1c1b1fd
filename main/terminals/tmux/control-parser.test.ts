import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ControlParser } from './control-parser';
import { isSupportedVersion } from './find-tmux';

const FENCES = { command: 'command-fence', request: 'request-fence' };

function parse(stream: Buffer, cuts: number[] = []) {
  const heard: unknown[] = [];
  const parser = new ControlParser(FENCES, {
    output: (pane, bytes) => heard.push(['output', pane, [...bytes]]),
    notification: (line) => heard.push(['notification', line]),
    reply: (lines) => heard.push(['reply', lines]),
    failure: (message) => heard.push(['failure', message]),
    requestEnded: () => heard.push(['ended']),
  });
  const edges = [0, ...cuts.map((cut) => cut % (stream.length + 1)).sort((a, b) => a - b), stream.length];
  edges.slice(1).forEach((end, index) => parser.push(stream.subarray(edges[index], end)));
  return heard;
}

const block = (number: number, lines: string[], closing = '%end') =>
  Buffer.from([`%begin 7 ${number} 1`, ...lines, `${closing} 7 ${number} 1`, ''].join('\n'));

function outputLine(prefix: string, bytes: Uint8Array) {
  const escaped = [...bytes].map((byte) =>
    byte < 32 || byte === 92 ? `\\${byte.toString(8).padStart(3, '0')}` : String.fromCharCode(byte),
  );
  return Buffer.from(`${prefix} ${escaped.join('')}\n`, 'latin1');
}

const forgedLine = fc.constantFrom('%end 7 1 1', '%error 7 1 1', '%begin 7 2 1', '%output %1 forged', '%exit', '');
const screenLine = fc.oneof(forgedLine, fc.string({ unit: 'grapheme' }));

const step = fc.oneof(
  fc.tuple(fc.constantFrom('%output %3', '%extended-output %3 12 :'), fc.uint8Array()).map(([prefix, bytes]) => ({
    sent: [outputLine(prefix, bytes)],
    heard: [['output', '%3', [...bytes]]],
  })),
  fc.array(screenLine).map((lines) => ({
    sent: [block(1, lines), block(2, [FENCES.command]), block(3, [FENCES.request])],
    heard: [['reply', lines], ['ended']],
  })),
  fc.uint8Array().map((bytes) => ({
    sent: [block(1, ['no such pane'], '%error'), outputLine('%output %3', bytes), block(2, [FENCES.request])],
    heard: [['failure', 'no such pane'], ['output', '%3', [...bytes]], ['ended']],
  })),
  fc.constant({ sent: [Buffer.from('%begin 7 9 0\n%end 7 9 0\n%pause %3\n')], heard: [['notification', '%pause %3']] }),
);

test('replies and output come out exact, whatever panes print and wherever the stream is cut', () => {
  fc.assert(
    fc.property(fc.array(step), fc.array(fc.nat()), (steps, cuts) => {
      expect(parse(Buffer.concat(steps.flatMap(({ sent }) => sent)), cuts)).toEqual(
        steps.flatMap(({ heard }) => heard),
      );
    }),
  );
});

test('tmux is usable from 3.3a on', () => {
  const versions = ['2.9a', '3.2a', '3.3', '3.3a', '3.4', '3.10', 'next-3.7', 'master'];
  expect(versions.filter(isSupportedVersion)).toEqual(['3.3a', '3.4', '3.10', 'next-3.7', 'master']);
});
