// The `page` tables of sim/page/words.toml and phones/words.toml.

export const words = await (await fetch("/words")).json();

/** A text with its braces filled in. */
export const say = (key, values) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
