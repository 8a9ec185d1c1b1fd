/** The exit code by which the MCP server asks to be started again at its client's next message. */
export const SLEEP_CODE = 75;
/** Set where the launcher does that. It holds the byte that woke the server, if one did. */
export const WAKE_VARIABLE = 'WHEELHOUSE_MCP_READ';

/**
 * For `sh -c`, with the launcher, the runtime, the server's script and its flags as arguments. A sleeping server leaves
 * only this shell. It wakes through the launcher, since an update may have removed the runtime meanwhile.
 */
export const SLEEPING_SERVER = `
export ${WAKE_VARIABLE}="\${${WAKE_VARIABLE}-}"
"$@"
code=$?
[ $code = ${SLEEP_CODE} ] || exit $code
byte=$(dd bs=1 count=1 2>/dev/null && echo .)
[ "$byte" != . ] || exit 0
${WAKE_VARIABLE}=\${byte%.}
shift 2
exec "$0" mcp "$@"
`;
