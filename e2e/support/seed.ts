import fc from 'fast-check';

// Every run checks the same cases; TEST_SEED tries others.
fc.configureGlobal({ seed: Number(process.env.TEST_SEED ?? 1) });
