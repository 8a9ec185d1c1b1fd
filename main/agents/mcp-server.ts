export const MCP_SERVER_NAME = 'wheelhouse';
export const MOD_NAME = 'wheelhouse-rules';
/** The tool that our mod for Claude Code calls. The server has it only when started with the flag. */
export const RULE_CHECK_TOOL = 'rule_check';
export const RULE_CHECK_FLAG = '--rule-check';
/** Some agents give an MCP server only the variables that are named. A token is never put in arguments or files. */
export const MCP_VARIABLES = ['WHEELHOUSE_HOME', 'WHEELHOUSE_TOKEN'];
