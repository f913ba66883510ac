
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
  notFound: { title: 'Page not found', linkText: 'Go to the home page', quote: '' },
  ...theme,
  outline: theme.outline !== false && {
    label: theme.outlineTitle ?? 'On this page',
    ...(theme.outline?.constructor === Object ? theme.outline : { level: theme.outline }),
  },
  lastUpdated: { text: theme.lastUpdatedText ?? 'Last updated', ...theme.lastUpdated },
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

const inFolder = (folder, path) => `${folder}/${path.replace(new RegExp(`^/?(?:${SOURCE_LANGUAGE}/)?`), '')}`;
const folderOf = (path) => languages.map(([folder]) => folder).find((folder) => path?.startsWith(`${folder}/`));
const isExternal = (link) => /^\w+:|^\/\//.test(link);
/** One spelling for the links `/guide/`, `guide/index.html` and `guide.md#top`. */
const pageOf = (link) => link.replace(/(?:\.html|\.md)?(?:[#?].*)?$/, '').replace(/(?:\/index|\/)$|^index$/, '').replace(/^\//, '');

/** The site's `rewrites`, with the same for each language: where a.md is served as b.md, fr/a.md is as fr/b.md. */
function rewritesForAll(rewrites, sourceFolder) {
  if (typeof rewrites === 'function') {
    return (file) => {
      const folder = folderOf(file);
      const source = folder ? sourceFolder + file.slice(folder.length + 1) : file;
      return folder ? inFolder(folder, rewrites(source) || source) : rewrites(file);
    };
  }
  const own = Object.entries(rewrites).filter(([from]) => from.replace(/^\^/, '').startsWith(sourceFolder));
  const forFolder = ([folder]) =>
    own.map(([from, to]) => [from.replace(new RegExp(`^(\\^?)${sourceFolder}`), `$1${folder}/`), inFolder(folder, to)]);
  return { ...Object.fromEntries(languages.flatMap(forFolder)), ...rewrites };
}

/** The path at which a file is served. A pattern has parts such as `:name`, `:rest*` and `(.*)`. */
function served(file, rewrites = {}) {
  if (typeof rewrites === 'function') return rewrites(file) || file;
  const PART = /(\/?)(?::(\w+)(?:\(([^()]*)\))?|\(([^()]*)\))([*+?]?)/g;
  for (const [from, to] of Object.entries(rewrites)) {
    let count = 0;
    const pattern = from.replace(PART, (_, slash, name, own, unnamed, repeat) => {
      const part = `(?<_${name ?? count++}>${/[*+]/.test(repeat) ? '.+' : (own ?? unnamed ?? '[^/]+?')})`;
      return `(?:${slash}${part})${/[*?]/.test(repeat) ? '?' : ''}`;
    });
    const found = file.match(new RegExp(`^${pattern}$`));
    if (!found) continue;
    count = 0;
    return to.replace(PART, (_, slash, name) => {
      const value = found.groups?.[`_${name ?? count++}`];
      return value ? slash + value : '';
    });
  }
  return file;
}

/** A language's files from its folder, by the page that each is served as. */
function translationsIn(folder, pages, rewrites) {
  const top = new URL(`${folder}/`, pages);
  const files = existsSync(top) ? readdirSync(top, { recursive: true }).filter((name) => name.endsWith('.md')) : [];
  return new Map(files.map((name) => [pageOf(served(`${folder}/${name.replaceAll('\\', '/')}`, rewrites)), name]));
}

/** The `title` of a page's front matter, and its first heading. */
function titlesOf(file) {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  return [/^title: *(["']?)(.+?)\1\s*$/m, /^#( +)(.+?)(?: *\{#.*\})?\s*$/m].map((title) => text.match(title)?.[2]);
}

/** With `rewrites`, a link names an address, and Para bot only knows files. This mends a translation's link. */
function mended(href, address, link, pages, rewrites) {
  const folder = folderOf(address);
  if (!folder || !href || isExternal(href) || /^[#?]/.test(href)) return href;
  const [, path, rest] = href.match(/^([^#?]*)(.*)$/s);
  const resolved = (page) => decodeURI(new URL(path, `file:///${page}`).pathname);
  const fileOf = (goal) => [`${pageOf(goal)}.md`, `${pageOf(goal)}/index.md`].find((x) => existsSync(new URL(x, pages)));
  const file = fileOf(resolved(globalThis.VITEPRESS_CONFIG?.rewrites.inv[address] ?? address));
  if (file) return `/${served(file, rewrites)}${rest}`;
  if (/\.(?!md$|html$)[a-z]+$/.test(path)) return href; // a download
  const goal = link(folder, resolved(address).replace(new RegExp(`^/${folder}/`), '/'));
  const isToSource = !rest && path.startsWith('/') && pageOf(goal) === pageOf(address);
  return isToSource ? href : goal + rest;
}

/** A copy of the theme's settings with translated labels, and links to the pages that are translated. */
function localised(theme, folder, translate, link, title) {
  const moved = (path) => `/${inFolder(folder, path)}`;
  function copy(value, key, base = '') {
    if (Array.isArray(value)) return value.map((item) => copy(item, key, base));
    if (value?.constructor === Object) {
      const { base: own = base, ...rest } = value;
      const name = (each) => (key === 'sidebar' && !Array.isArray(theme.sidebar) ? moved(each) : each);
      const item = Object.fromEntries(Object.entries(rest).map(([each, inner]) => [name(each), copy(inner, each, own)]));
      return item.link && item.text && item.text === rest.text ? { ...item, text: title(folder, item.link, item.text) } : item;
    }
    if (typeof value !== 'string') return value;
    if (key === 'link') return isExternal(value) ? value : link(folder, (base + value).replace('//', '/'));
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
  const sourceFolder = existsSync(new URL(`${SOURCE_LANGUAGE}/`, pages)) ? `${SOURCE_LANGUAGE}/` : '';
  const rewrites = config.rewrites && rewritesForAll(config.rewrites, sourceFolder);
  const files = Object.fromEntries(languages.map(([folder]) => [folder, translationsIn(folder, pages, rewrites)]));
  /** Where a link from the top of the site leads in a language: to the translation, if there is one. */
  const link = (folder, to) => (files[folder].has(pageOf(inFolder(folder, to))) ? `/${inFolder(folder, to)}` : to);
  /** A label that is its page's title, as in a sidebar that a plugin makes, becomes the translation's title. */
  function title(folder, to, text) {
    const name = files[folder].get(pageOf(to));
    const [source, own] = [sourceFolder, `${folder}/`].map((top) => (name ? titlesOf(new URL(top + name, pages)) : []));
    return own[source.indexOf(text)] ?? text;
  }
  const mend = (href, address) => (rewrites ? mended(href, address, link, pages, rewrites) : href);
  for (const [folder, translate] of languages) {
    locales[folder] ??= {
      ...locale(folder),
      title: source?.title,
      description: translate(source?.description ?? config.description),
      themeConfig: localised({ ...config.themeConfig, ...source?.themeConfig }, folder, translate, link, title),
    };
  }
  function markdown(md) {
    md.core.ruler.push('box-titles', boxTitles);
    md.core.ruler.push('rewritten-links', ({ tokens, env }) => {
      for (const token of tokens.flatMap((each) => each.children ?? [])) {
        if (token.type === 'link_open') token.attrSet('href', mend(token.attrGet('href'), env.relativePath));
      }
    });
    return config.markdown?.config?.(md);
  }
  function transformPageData(page, context) {
    const { hero, features } = page.frontmatter;
    for (const item of [hero?.actions, features].flat()) if (item?.link) item.link = mend(item.link, page.relativePath);
    return config.transformPageData?.(page, context);
  }
  if (!languages.length) return config;
  return { ...config, locales, rewrites, transformPageData, markdown: { ...config.markdown, config: markdown } };
}
