export const MOD_NAME = 'wheelhouse-rules';
