
export function withLanguages(options) {
  const locales = { ...(options.locales ?? { root: locale(SOURCE_LANGUAGE) }) };
  const source = (locales.root ?? locales[options.defaultLocale])?.lang ?? SOURCE_LANGUAGE;
  for (const [folder] of languages) locales[folder] ??= locale(folder);

  const inEach = (text) =>
    Object.fromEntries(languages.map(([folder, translate]) => [locales[folder].lang ?? folder, translate(text)]));

  function withLabels(item) {
    if (typeof item === 'string') return item;
    const copy = { ...item };
    if (item.label) copy.translations = { ...inEach(item.label), ...item.translations };
    if (item.items) copy.items = item.items.map(withLabels);
    const badge = typeof item.badge === 'string' ? { text: item.badge } : item.badge;
    if (typeof badge?.text === 'string') copy.badge = { ...badge, text: { ...inEach(badge.text), [source]: badge.text } };
    return copy;
  }

  return { ...options, locales, sidebar: options.sidebar?.map(withLabels) };
}
