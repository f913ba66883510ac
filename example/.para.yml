languages: [fr]
files:
  - source: docs/en
    target: docs/{lang}/{path}
glossary: glossary.json
style: formal
