/** What programs draw a line across the terminal with. */
export const RULE_CHARACTERS = '─━═╌┄▀▄▔▁';
