import { refuse } from './obstacle';
import { checkLegible, commandsOf, readScript, type Script } from './script';
import { textOf } from './words';

const DIFFERENT = 'may mean something else to PowerShell';

// PowerShell splits -a.b and -a:b in two. Its older versions drop an empty argument and mangle quotes and backslashes,
// and a .cmd shim hands & | ^ % < > ( ) ! to cmd.exe.
const BARE = String.raw`(?:--[\w=./:+-]+|-[\w-]*|[\w./][\w./=:+-]*)`;
const INSIDE = String.raw`[\w ./=:+,;@#*?~{}[\]-]+`;
const COMMAND = String.raw`[A-Za-z][\w-]*(?: +(?:${BARE}|'${INSIDE}'|"${INSIDE}"))*(?: +2>&1)?`;
const SHARED_SYNTAX = new RegExp(String.raw`^ *${COMMAND}(?: *(?:&&|\|\||[;|]) *${COMMAND})*\s*$`);
const MAX_LENGTH = 2_000;

/** Aliases that do what the program of that name does, so long as they are given only plain paths or text. */
const ALIKE = ['cd', 'ls', 'cat', 'echo', 'pwd'];
/** The other aliases, functions and keywords, and Windows' own `find` and `timeout`. */
const OWN_NAMES =
  `ac asnp cfs chdir clc clear clhy cli clp cls clv cnsn compare copy cp cpi cpp curl cvpa dbp del diff dir dnsn
  ebp epal epcsv epsn erase etsn exec exsn fc fhx fl foreach ft fw gal gbp gc gcb gci gcm gcs gdr gerr ghy gi gin gjb gl gm gmo gp
  gps gpv group gsn gsnp gsv gtz gu gv gwmi h help history icm iex ihy ii ipal ipcsv ipmo ipsn irm ise iwmi iwr kill lp man md
  measure mi mkdir more mount move mp mv nal ndr ni nmo npssc nsn nv ogv oh oss pause popd prompt ps pushd r rbp rcjb rcsn rd
  rdr ren ri rjb rm rmdir rmo rni rnp rp rsn rsnp rujb rv rvpa rwmi sajb sal saps sasv sbp sc scb select set shcm si sl sleep
  sls sort sp spjb spps spsv start stz sujb sv swmi tabexpansion2 tee trcm type wget where wjb write
  begin break catch class configuration continue data define do dynamicparam else elseif end enum exit filter finally for from
  function if in param process return switch throw trap try until using var while workflow find timeout`.split(/\s+/);
/** The verbs of cmdlets that change what a later command means, or run text. */
const CMDLET =
  /^(add|clear|copy|enter|foreach|get|import|invoke|move|new|out|pop|push|remove|rename|set|start|tee|where)-/;

function checkCommand([given = '', ...args]: string[]): void {
  const name = given.toLowerCase();
  // `/c/a` is on drive C only for Git Bash.
  const isAlike = name === given && args.every((word) => /^(?!\/[a-z](\/|$))[\w./][\w ./-]*$/i.test(word));
  if (ALIKE.includes(name) ? !isAlike : OWN_NAMES.includes(name) || CMDLET.test(name)) refuse(DIFFERENT);
}

/** Reads only what PowerShell would run as bash does: plain words, `&&`, `||`, `;`, `|` and `2>&1`. */
export function readPowerShell(line: string): Script {
  checkLegible(line);
  if (line.length > MAX_LENGTH || !SHARED_SYNTAX.test(line)) refuse(DIFFERENT);
  const script = readScript(line);
  for (const { words } of commandsOf(script)) checkCommand(words.map(textOf));
  return script;
}
