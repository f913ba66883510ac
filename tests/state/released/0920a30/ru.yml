en-US:
  date: MMMM d, yyyy
  home: Gǒ hǒmĕ
  cups:
    one: Чашка готова
    few: "%{count} чашки готовы"
    other: "%{count} cǔps ǎrĕ rĕǎdy"
  pots:
    one: "%{count} pǒt ǐs wǎrm"
    other: "%{count} pǒts ǎrĕ wǎrm"
  sent: "Wĕ sĕnt {n, plural, one {# pǎrcĕl} other {# pǎrcĕls}} hǒmĕ."
  kept: "Мы храним {n, plural, one {# письмо} few {# письма} other {# писем}} здесь."
  lost: "Мы потеряли {n, plural, one {# карту} few {# карты} other {# карт}} сегодня."
  steps:
  - Bǒǐl thĕ wǎtĕr.
  - Согрейте чайник.
  - Pǒǔr thĕ tĕǎ.
