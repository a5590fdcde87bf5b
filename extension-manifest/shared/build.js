// `browsentic install` writes this file anew, so that the build is part of the worker's own code.
export const BUILD = /** @type {string} */ ('source');
export const WELCOME = /** @type {boolean} */ (true);
