export const PROTOCOL_VERSION = 1;

/** The largest message that a client may send, on any transport. */
export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

export const SCROLLBACK_LINES = 10_000;

/** As base64 it still fits in a message. */
export const MAX_ATTACHMENT_BYTES = 10 * 1024 * 1024;

/** Rises when a cockpit and its host can no longer work together across the change. */
export const LINK_VERSION = 2;

/** The line after which `wheelhouse pipe` speaks the protocol. */
export const PIPE_BANNER = 'wheelhouse pipe ready';

/** The longest `--timeout`. A timer cannot run for much longer. */
export const MAX_WAIT_SECONDS = 2_000_000;
