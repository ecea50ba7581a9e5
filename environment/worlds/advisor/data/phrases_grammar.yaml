# The grammar that goes with phrases.yaml, the English of version 1. Neither may change.
stop: "."
joins: [", and ", "; "]
last_in_list: " and "

third_person:
  I am: he|she is
  I have: he|she has
  I do: he|she does
  I: he|she
  my: his|her
  me: him|her
  myself: himself|herself
  we: they
  our: their
  us: them
  "~": s

measures:
  rupees: {any: Rs <n>}
  thousand: {any: <n> thousand}
  lakh: {any: <n> lakh}
  acres: {1: 1 acre, any: <n> acres}
  hectares: {1: 1 hectare, any: <n> hectares}
  guntas: {any: <n> guntas}
  daughter: {0: a baby daughter, any: a daughter aged <n>}
daily: <rupees> a day for <days> days a month

# Schemes and documents go by their names in the rule book.
words:
  carpenter: a carpenter
  boat_maker: a boat maker
  armourer: an armourer
  blacksmith: a blacksmith
  toolkit_maker: a toolkit maker
  locksmith: a locksmith
  goldsmith: a goldsmith
  potter: a potter
  sculptor: a sculptor
  cobbler: a cobbler
  mason: a mason
  basket_maker: a basket maker
  toy_maker: a toy maker
  barber: a barber
  garland_maker: a garland maker
  washerman: a washerman
  tailor: a tailor
  fishing_net_maker: a fishing net maker
  handloom_weaver: a handloom weaver
  block_printer: a block printer
  bangle_maker: a bangle maker
