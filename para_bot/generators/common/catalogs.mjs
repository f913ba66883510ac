// Adds a language to the site for each catalog in this folder, such as fr.json.
// `para-bot init` wrote this file once. It is yours to change.
import { existsSync, readdirSync, readFileSync } from 'node:fs';

const SOURCE_LANGUAGE = 'en';
const here = new URL('.', import.meta.url);

/** Each language's folder, with a function that translates a label. */
const languages = readdirSync(here)
  .filter((name) => name.endsWith('.json'))
  .map((name) => [name.slice(0, -5), translator(JSON.parse(readFileSync(new URL(name, here), 'utf8').trim()))]);

/** In a catalog, `{0}` stands for a part of a label that the config computes. */
function translator(labels) {
  return (text) => {
    if (typeof text !== 'string') return text;
    if (Object.hasOwn(labels, text)) return labels[text];
    for (const source of Object.keys(labels).filter((key) => key.includes('{0}'))) {
      const pieces = source.split(/\{\d+\}/).map((piece) => piece.replace(/[^\w\s]/g, '\\$&'));
      const found = text.match(new RegExp(`^${pieces.join('(.*?)')}$`, 's'));
      if (found) return labels[source].replace(/\{(\d+)\}/g, (_, n) => found[Number(n) + 1]);
    }
    return text;
  };
}

function locale(folder) {
  const tag = new Intl.Locale(folder.replace('_', '-'));
  const name = new Intl.DisplayNames([tag], { type: 'language' }).of(tag.baseName);
  const dir = (tag.getTextInfo?.() ?? tag.textInfo)?.direction;
  return { label: name[0].toUpperCase() + name.slice(1), lang: tag.baseName, dir };
}
