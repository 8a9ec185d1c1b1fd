import { expect, test } from 'vitest';
import { classifyFailure, inPlainWords } from './api-failure';

test.for([
  ['{"error":{"message":"scripted failure"}}', 'scripted failure', 'failed'],
  ['Internal error: invalid x-api-key {"service":"session"}', 'Internal error: invalid x-api-key', 'login'],
  ['API Error: 529 {"type":"error","error":{"message":"Overloaded"}}', 'API Error: 529 Overloaded', 'failed'],
  ['exceeded retry limit, last status: 429 Too Many Requests', null, 'limited'],
  ['The model reached its token limit', null, 'failed'],
  ['Use {braces} as you like', null, 'failed'],
  ['{"service":"session"}', null, 'failed'],
] as const)('%s', ([error, words, kind]) => {
  expect(inPlainWords(error)).toBe(words ?? error);
  expect(classifyFailure(error).kind).toBe(kind);
});
