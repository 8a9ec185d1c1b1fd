export const MCP_SERVER_NAME = 'wheelhouse';
/** Tells the server that its token is an agent's, which it cannot ask while the cockpit is closed. */
export const AGENT_FLAG = '--agent';
/** Some agents give an MCP server only the variables that are named. A token is never put in arguments or files. */
export const MCP_VARIABLES = ['WHEELHOUSE_HOME', 'WHEELHOUSE_TOKEN'];
