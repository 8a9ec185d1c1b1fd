import { oneLine } from '../../../../shared/lib/text';
import { refuse } from './obstacle';

const SWITCH = /^(\d{0,3}|true|false|full)$/;
const NAME = /^[\w.,:*=+-]*$/;

/** Variables that choose no program and no file, with the values for which that holds. */
const HARMLESS_VARIABLES: [names: string, values: RegExp][] = [
  [
    `CI NO_COLOR FORCE_COLOR CLICOLOR COLUMNS LINES RUST_BACKTRACE PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONUTF8
      CGO_ENABLED GIT_TERMINAL_PROMPT NODE_NO_WARNINGS`,
    SWITCH,
  ],
  ['DEBUG RUST_LOG LOG_LEVEL TERM TZ GOOS GOARCH CARGO_TERM_COLOR', NAME],
  // "production" may point a script at the real database.
  ['NODE_ENV MIX_ENV RAILS_ENV RACK_ENV APP_ENV', /^(test|development|dev)$/],
  ['LANG LC_ALL', /^(C|POSIX|\w+\.UTF-8)$/],
  ['PAGER GIT_PAGER GH_PAGER', /^(cat)?$/],
  ['GIT_EDITOR', /^true$/],
];

export function checkVariable(name: string, value: string): void {
  if (!HARMLESS_VARIABLES.some(([names, values]) => names.split(/\s+/).includes(name) && values.test(value)))
    refuse(`sets ${oneLine(`${name}=${value}`, 60)}, which is not known to be harmless`);
}
