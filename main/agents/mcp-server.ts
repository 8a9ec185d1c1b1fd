export const MCP_SERVER_NAME = 'wheelhouse';
/** Some agents give an MCP server only the variables that are named. A token is never put in arguments or files. */
export const MCP_VARIABLES = ['WHEELHOUSE_HOME', 'WHEELHOUSE_TOKEN'];
