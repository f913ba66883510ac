
const LABELS = /^(?:text|docFooterText|message|copyright|label|prev|next|title|quote|\w+(?:Title|Text|Label))$/;
const BOX = /^container_(tip|info|warning|danger|details)_open$/;

/** What the theme shows although the config does not name it. */
const withDefaults = (theme) => ({
  skipToContentLabel: 'Skip to content',
  returnToTopLabel: 'Return to top',
  sidebarMenuLabel: 'Menu',
  darkModeSwitchLabel: 'Appearance',
  lightModeSwitchTitle: 'Switch to light theme',
  darkModeSwitchTitle: 'Switch to dark theme',
  langMenuLabel: 'Change language',
  outlineTitle: 'On this page',
  lastUpdatedText: 'Last updated',
  notFound: { title: 'Page not found', linkText: 'Go to the home page', quote: '' },
  ...theme,
  docFooter: { prev: 'Previous page', next: 'Next page', ...theme.docFooter },
  editLink: theme.editLink && { text: 'Edit this page', ...theme.editLink },
  search: theme.search && {
    ...theme.search,
    options: {
      translations: { button: { buttonText: 'Search' }, modal: { noResultsText: 'No results for' } },
      ...theme.search.options,
    },
  },
});

/** A copy of the theme's settings with translated labels, and links to the pages that are translated. */
function localised(theme, folder, translate, pages) {
  const moved = (path) => `/${folder}/${path.replace(new RegExp(`^/?(?:${SOURCE_LANGUAGE}/)?`), '')}`;
  function link(to) {
    const page = moved(to).replace(/(?:\.html|\.md)?(?:[#?].*)?$/, '').replace(/\/$/, '/index');
    return ['.md', '/index.md'].some((tail) => existsSync(new URL(`.${page}${tail}`, pages))) ? moved(to) : to;
  }
  function copy(value, key, base = '') {
    if (Array.isArray(value)) return value.map((item) => copy(item, key, base));
    if (value?.constructor === Object) {
      const { base: own = base, ...rest } = value;
      const name = (each) => (key === 'sidebar' && !Array.isArray(theme.sidebar) ? moved(each) : each);
      return Object.fromEntries(Object.entries(rest).map(([each, inner]) => [name(each), copy(inner, each, own)]));
    }
    if (typeof value !== 'string') return value;
    if (key === 'link') return /^\w+:|^\/\//.test(value) ? value : link((base + value).replace('//', '/'));
    if (key === 'activeMatch') return value.replace(/^\^\//, `^/${folder}/`);
    return LABELS.test(key) && value !== theme.siteTitle ? translate(value) : value;
  }
  return copy(withDefaults(theme));
}

/** Gives a box that has no title of its own the usual one in the page's language. */
function boxTitles({ tokens, env }) {
  const [, translate] = languages.find(([folder]) => env.relativePath?.startsWith(`${folder}/`)) ?? [];
  const title = (kind) => translate(kind[0].toUpperCase() + kind.slice(1));
  for (const token of translate ? tokens : []) {
    const [, kind] = token.type.match(BOX) ?? [];
    if (kind && token.info.trim() === kind) token.info = `${kind} ${title(kind)}`;
    const { meta } = token;
    if (token.type === 'github_alert_open' && meta.title === meta.type.toUpperCase()) meta.title = title(meta.type);
  }
}

export async function withLanguages(given) {
  const config = await (typeof given === 'function' ? given() : given);
  const pages = new URL(`../../${config.srcDir ?? '.'}/`, here);
  const source = config.locales?.root ?? config.locales?.[SOURCE_LANGUAGE];
  const locales = { ...(!source && { root: { label: locale(SOURCE_LANGUAGE).label } }), ...config.locales };
  for (const [folder, translate] of languages) {
    locales[folder] ??= {
      ...locale(folder),
      title: source?.title,
      description: translate(source?.description ?? config.description),
      themeConfig: localised({ ...config.themeConfig, ...source?.themeConfig }, folder, translate, pages),
    };
  }
  function markdown(md) {
    md.core.ruler.push('box-titles', boxTitles);
    return config.markdown?.config?.(md);
  }
  return languages.length ? { ...config, locales, markdown: { ...config.markdown, config: markdown } } : config;
}
