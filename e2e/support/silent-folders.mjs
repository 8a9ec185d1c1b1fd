// Preloaded to imitate macOS, where a folder's watch says nothing of writes to a file that is still open.
// With TEST_SILENT_FILES, a file's own watch is silent too.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { watch } = fs;
fs.watch = (path, listener) => {
  const isSilent = process.env.TEST_SILENT_FILES || fs.statSync(path).isDirectory();
  return watch(path, (kind, name) => (isSilent && kind === 'change') || listener(kind, name));
};
syncBuiltinESMExports();
