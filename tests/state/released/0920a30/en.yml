en-US:
  date: MMMM d, yyyy
  home: Go home
  cups:
    one: One cup is ready
    other: "%{count} cups are ready"
  pots:
    one: "%{count} pot is warm"
    other: "%{count} pots are warm"
  sent: "We sent {n, plural, one {# parcel} other {# parcels}} home."
  kept: "We kept {n, plural, one {# letter} other {# letters}} here."
  lost: "We lost {n, plural, one {# card} other {# cards}} yesterday."
  steps:
  - Boil the water.
  - Warm the pot.
  - Pour the tea.
