# English. Every language's file has this format.
#
# A wording is one clause with no closing stop. The reader splits clauses at a colon, a bracket, one
# of `joins`, and `stop` with a space after it, so a wording holds none of those. The last of three
# or more wordings appears only outside `train`. In a wording:
#   he|she, hai/hain    the first is for a man, or for a list of one; the second is for the others
#   ~                   marks a verb that takes an s in the third person
#   <count> <rupees> <acres>                            the value, plainly
#   <year> <daily> <round_sum> <hectares> <guntas>      the value in an everyday unit. A fact also
#                                                       needs a plain wording, other than its last
#   <trade> <funds> <schemes> <documents> <daughters>   a word from `words`, or a list
#   <name> <father>                                     names from `names`
#
# stop, joins, last_in_list    what ends a sentence, joins two clauses, and ends a list
# digits, native_digits_share  optional: the script's digits, and the share of citizens who use them
# third_person  optional: word swaps that let someone else tell the story. It needs the asides
#               `other_opening` and `other_correction`
# measures      how to say an amount <n>. A figure may have its own form, `half` serves those that
#               end in .5, and `any` the rest. With `lakh_and`, 2,24,000 is "2 lakh 24 thousand"
# daily         a day's wage, and the days worked in a month
# glossary      optional: an English word -> the words that a profile may hold in its place
# numbers       the same, for words that count only inside an amount
# words         for each trade, fund, scheme and document. The last three default to English
# facts         field -> value -> wordings. `any` serves other values, and `empty` an empty list.
#               A key such as "pucca if <condition>" is used when the story tells that fact too
# hearsay       the same, for facts of other households
format: 1
name: English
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
  thousand: {half: <n> and a half thousand, any: <n> thousand}
  lakh: {any: <n> lakh}
  acres: {0.5: half an acre, 1: 1 acre, any: <n> acres}
  hectares: {1: 1 hectare, any: <n> hectares}
  guntas: {any: <n> guntas}
  daughter: {0: a baby daughter, any: a daughter aged <n>}
daily: <rupees> a day for <days> days a month

# Further words that a typed amount may hold.
numbers:
  1: [one]
  2: [two]
  3: [three]
  4: [four]
  5: [five]
  6: [six]
  7: [seven]
  8: [eight]
  9: [nine]
  10: [ten]
  15: [fifteen]
  20: [twenty]
  30: [thirty]
  40: [forty]
  50: [fifty]
  60: [sixty]
  70: [seventy]
  80: [eighty]
  90: [ninety]
  thousand: [k, thousands]
  lakh: [l, lakhs, lac, lacs]
  crore: [cr, crores]
  rs: [rs, inr, ₹]
  rupees: [rupee, /-]
  acres: [acre]
  "": [and, a, an]

# Other schemes, and documents, go by their names in the rule book.
words:
  SUKANYA_SAMRIDDHI: Sukanya Samriddhi for a daughter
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
  washerman: a dhobi
  tailor: a tailor
  fishing_net_maker: a fishing net maker
  handloom_weaver: a handloom weaver
  block_printer: a block printer
  bangle_maker: a bangle maker

# A citizen and their father are named from one group. Names say nothing about untold facts.
names:
  - female: [Anitha, Bhagya, Jyothi, Kamala, Kavitha, Lakshmi, Manjula, Padma]
    male: [Anjaiah, Balraj, Chandu, Gopal, Krishna, Lingam, Mahesh, Mallesh]
  - female: [Radha, Renuka, Saritha, Shantha, Sujatha, Swaroopa, Vijaya, Yellamma]
    male: [Nagaraju, Narsimha, Ramulu, Ravi, Shankar, Srinivas, Venkatesh, Yadagiri]
  - female: [Ayesha, Fatima, Haseena, Nasreen, Salma, Shabana]
    male: [Akbar, Imran, Kareem, Rafiq, Saleem, Yakub]
    unless: social_category is SC

asides:
  own_opening:
    - Namaste
    - Good morning, I was told to come to this counter
    - I have been waiting since nine, so please hear me out
    - Someone at the bus stand said that the government has schemes for people like me
    - This is my second visit, because the shutter was down last week
    - I do not understand these forms, so I will just tell you everything
    - Excuse me, I have come to ask about schemes
  other_opening:
    - A neighbour has brought someone to the desk and does the talking
    - The morning clerk left this note about a visitor
    - A volunteer telephones about someone who could not make the trip
    - This comes in a letter, written by a schoolteacher for an acquaintance
    - A field worker reads out the notes from a home visit
  closing:
    - please tell me what I can apply for
    - I want~ to know which papers to bring, so that one more trip is enough
    - I would be glad of anything that I can claim
    - that is all I can think of
    - I do not want to queue for something that will be refused
    - whatever is due to me, I would like to have it
  correction:
    - Sorry, one figure earlier was wrong
    - No, wait, one figure needs correcting
    - I got one of those figures wrong
    - Come to think of it, I gave you a wrong figure
  other_correction:
    - One figure has since been checked and put right
    - One of these figures needs correcting
    - On checking again, one figure turned out to be wrong
  relative:
    - my cousin, who has a separate household in Hyderabad, pays income tax
    - my brother lives apart from us with his own family and owns six acres of wet land
    - my sister, who married into another district, is a widow now
    - a cousin in another household has a 90 per cent disability
    - the neighbours' daughter, whom I sometimes mind~, has just turned four
    - my cousin in the next mandal is a government teacher with a house of his own
    - my sister's family, who live elsewhere, were struck off the BPL list
    - my cousin, who lives separately, drives his own tractor
    - my brother, who has set up his own home, earns Rs 40,000 a month

facts:
  gender:
    female:
      - my name is <name> and I am <father>'s daughter
      - I am Ms <name>
      - I am <name>, <father>'s daughter
      - people know me as <father>'s daughter <name>
    male:
      - my name is <name> and I am <father>'s son
      - I am Mr <name>
      - I am <name>, <father>'s son
      - people know me as <father>'s son <name>
  age:
    any:
      - I am <count> years old
      - I turned <count> this year
      - my age is <count>
      - I was born in <year>
      - my year of birth is <year>
      - I have completed <count> years
  area:
    rural:
      - we live in a village
      - our place is a small hamlet under the gram panchayat
      - we are village people, an hour from the nearest town
      - home is a village off the main road
    urban:
      - we live in town
      - we stay in a ward of the municipality
      - we are city people
      - home is inside the municipal limits
  social_category:
    SC: [we belong to a Scheduled Caste, our community is listed as SC, I come~ under the SC category]
    ST: [we belong to a Scheduled Tribe, our community is listed as ST, I come~ under the ST category]
    OBC: [we belong to a Backward Class, our community is listed as OBC, I come~ under the OBC category]
    other: [we are in the general category, our community has no reservation, I come~ under the open category]
  is_widow:
    true:
      - I am a widow
      - my husband died and I have not married again
      - I was widowed and never remarried
    false: [I am not a widow]
  disability_pct:
    0: [I have no disability]
    any:
      - I have a disability of <count> per cent
      - the medical board put my disability at <count>%
      - the doctors rate me <count> per cent disabled
  occupation:
    farmer: [I farm~ the family's own land, I grow~ crops on our own fields, I am a cultivator on land that we own]
    tenant_farmer: [I farm~ land taken on lease, I am a tenant farmer, I grow~ cotton on a landlord's field for a share]
    farm_labourer: [I work~ for wages in other people's fields, I am a farm labourer, I weed~ and harvest~ for whichever farmer is hiring]
    street_vendor: [I sell~ vegetables from a pushcart in the town market, I am a street vendor, I hawk~ fruit on the pavement by the town bus stand]
    artisan: [I am a self-employed artisan, I work~ for myself at a traditional craft, I make~ my living from my own craft]
    micro_business: [I run~ a small grocery shop, I have a little flour mill as my business, I keep~ a small mobile repair shop]
    other_informal: [I shift~ loads at building sites with no contract, I clean~ houses for cash, I take~ whatever odd jobs come up]
    private_salaried: [I am on the payroll of a private company, I have a salaried job at a private factory, I draw~ a regular salary from a private hospital]
    government: [I am a regular government employee, I hold~ a permanent government post, I am in government service]
    student: [I am a full-time student, I am still studying, my studies are my only occupation]
    none: [I have no job or trade, I do no paid work, I am not in any work at present]
  artisan_trade:
    none: [I have no craft]
    any: [by trade I am <trade>, people know me as <trade>, I work~ as <trade>]
  post_matric_student:
    true:
      - I passed class 10 and now attend~ a recognised college
      - I am on a recognised diploma course, having passed class 10
      - after class 10 I went on to a government college, where I am now
    false: [I am not on any course after class 10]
  has_vending_proof:
    true:
      - the municipality has me on its list of vendors
      - the town's vendor survey counted me
      - the town vending committee recognises me
    false:
      - no town has me on its list of vendors
      - no municipality has surveyed or recommended me as a vendor
      - I am not recognised by any town vending committee
  wants_manual_work:
    true:
      - I would gladly dig or carry earth on public works
      - I want~ manual work from the government if there is any
      - I am ready for unskilled labour on a government site
    false:
      - I am not looking for manual work on government sites
      - digging on government sites is not for me
      - I would not take up manual work under any scheme
  social_security:
    empty: ["I am not in EPFO, ESIC or NPS"]
    any: [I am a member of <funds>, I am covered by <funds>, contributions go to <funds> in my name]
  monthly_income:
    0: [I earn~ nothing myself, I have no earnings of my own, my own earnings are nil]
    any:
      - I earn~ <rupees> a month
      - my own earnings come to <rupees> a month
      - I get~ <daily>
      - my work brings in <round_sum> a month
      - I clear~ <daily>
      - in a month I bring~ home <rupees>
    any if occupation is one of private_salaried, government:
      - my salary is <rupees> a month
      - I am paid <round_sum> a month
      - my monthly pay is <rupees>
    any if occupation is one of farmer, tenant_farmer:
      - taking one season with another, I make~ <rupees> a month
      - my own earnings from farming work out at <round_sum> a month
      - spread over the year, my own earnings are <rupees> a month
  max_member_monthly_income:
    0: [nobody else at home earns, no other member of the household has earnings, there is no other earner among us]
    any:
      - the best-paid other member of the household earns <rupees> a month
      - leaving me aside, the top earner at home gets <rupees> a month
      - of the others at home, the one who earns most makes <round_sum> a month
      - the highest pay among the rest of the household is <rupees> a month
  annual_family_income:
    any:
      - our household income is <rupees> a year
      - all told, the household gets <rupees> in a year
      - the whole family's income is <round_sum> a year
      - counting everything, we live on <round_sum> a year
      - over twelve months the household takes in <rupees>
  income_tax:
    never: [I have never paid income tax, income tax has never been due from me, I have not once owed income tax]
    past: [I paid income tax some years ago but not since, I used to pay income tax and no longer need~ to, my income tax days ended a few years back]
    current: [I pay~ income tax, I paid income tax this year as usual, income tax is due from me every year]
  has_bank_account:
    true: [I have a bank account, I keep~ a savings account at the post office, there is a savings account in my name, I bank~ at the local branch]
    false: [I have no bank or post office account, I have never opened a single account, "with no account anywhere, I keep~ what money there is in cash"]
  loan_defaulter:
    true: [I defaulted on a bank loan, the bank lists me as a defaulter, my old bank loan is in default]
    false: [I have never defaulted on a loan]
  barring_business_loan_5y:
    true: [I took a PMEGP loan two years ago, a PMEGP loan was given to me last year, three years back I borrowed under PMEGP]
    false: [I have had no government business loan in the last five years]
  ration_card:
    none: [we have no ration card, no ration card was ever issued to us, we are without a ration card of any kind]
    apl: [our ration card is the APL kind, we only have an APL ration card, our APL card gets us no cheap grain]
    priority: [we have a priority ration card, we draw grain on a priority household card, our ration card is the priority kind]
    antyodaya: [we have an Antyodaya ration card, we draw grain on an Antyodaya card, our ration card is the Antyodaya kind]
  is_bpl:
    true: [we are on the BPL list, the household is officially listed as below the poverty line, the BPL survey put our names down]
    false: [we are not on the BPL list, the household is not listed as below the poverty line, the BPL survey left us out]
  on_pmjay_list:
    true: [our family is on the PM-JAY list, the health worker found our names on the PM-JAY list, a search of the PM-JAY list shows our family]
    false: [our family is not on the PM-JAY list, the health worker could not find us on the PM-JAY list, a search of the PM-JAY list shows nothing for us]
  poor_household:
    true: [I can honestly declare that we are a deprived household, I would sign a statement that we are poor, "we are poor, as I would swear on any form"]
    false: [I could not honestly declare us a deprived household, I would not sign a statement that we are poor, "we get by, so I cannot swear that we are poor"]
  has_lpg_or_piped_gas:
    true: [we cook on our own LPG connection, we have a gas connection, a gas cylinder is delivered on our connection]
    false: [we cook on firewood for want of a gas connection, nobody at home has a gas connection, "with no LPG or piped gas, our meals are made on a chulha"]
  house_type:
    none: [we have no house at all, we are homeless and sleep where we can, we have no roof to live under]
    kutcha: [we live in a kutcha house, our home has mud walls and a thatched roof, we stay in a hut of bamboo and straw]
    semi_pucca: [we live in a semi-pucca house, our home has brick walls but a thatched roof, we stay in a house that is only half pucca]
    pucca: [we live in a pucca house, our home has brick walls and a concrete roof, we stay in a solid cement building]
    pucca if owns_pucca_house_anywhere is false:
      - we live on rent in a pucca house
      - the home that we rent has brick walls and a concrete roof
      - we are tenants in a solid cement building
  rooms:
    0: [we have not one room to live in]
    1: [we all share a single room, the house is just one room, there is only one room for all of us]
    any: [the house has <count> rooms, we have <count> rooms to live in, there are <count> rooms in our home]
  owns_pucca_house_anywhere:
    true: [the family owns a pucca house, there is a pucca house in the family's name, one of us holds the title to a pucca house]
    false: [none of us owns a pucca house anywhere, there is no pucca house in the family's name, nowhere in India do we own a pucca house]
    false if house_type is pucca:
      - none of us owns a pucca house anywhere, this one being the landlord's
      - there is no pucca house in the family's name, which is why we pay rent
      - we only rent, since nowhere in India do we own a pucca house
  housing_benefit_last_20y:
    true: [a government housing scheme helped us eight years ago, we had a housing grant twelve years back, the state gave us money for a house five years ago]
    false: [we have had no housing benefit in the last twenty years]
  irrigated_acres:
    0: [we own no irrigated land]
    any:
      - we own <acres> of irrigated land
      - the family has <acres> watered by a borewell
      - we own <hectares> of irrigated land
      - the family holds <guntas> of canal-fed land
      - our own wet land comes to <acres>
  dry_acres:
    0: [we own no dry land]
    any:
      - we own <acres> of dry land
      - the family has <acres> fed only by the rain
      - we own <hectares> of unirrigated land
      - the family holds <guntas> of rain-fed land
      - our own dry land comes to <acres>
  kcc_limit:
    0: [we have no Kisan Credit Card]
    any:
      - our Kisan Credit Card has a limit of <rupees>
      - we can draw up to <round_sum> on a Kisan Credit Card
      - the bank set our Kisan Credit Card limit at <rupees>
  owns_3_or_4_wheeler:
    true: [we own an auto-rickshaw, the family has an old jeep, there is a second-hand van in our name]
    false: [we own no three- or four-wheeler]
  has_registered_enterprise:
    true: [my business is registered with the government, I have registered the business, the business has its Udyam registration]
    false: [we have no registered business]
  family_govt_job:
    none: [nobody in the household has a government job]
    group_d: [the household has one Group D government job, one of us is a government peon in Group D, one of us is a Class IV government attendant]
    higher: [the household has one government job above Group D, one of us is a government clerk in Group C, one of us teaches on the regular staff of a government school]
    group_d if occupation is government: [my government post is in Group D, I am a government peon in Group D, my grade in government service is Class IV]
    higher if occupation is government: [my government post is above Group D, I am a government clerk in Group C, I hold~ a Group B post in the government]
  family_govt_pension_monthly:
    0: [nobody at home draws a government service pension]
    any:
      - a retired government clerk in our household draws a pension of <rupees> a month
      - a former government teacher at home gets <round_sum> a month as pension
      - the household has a retired revenue inspector on a pension of <rupees> a month
  family_pays_income_tax:
    true: [another member of the household pays income tax, someone else at home is an income tax payer, income tax is cut from another member's earnings]
    false: [no other member of the household pays income tax]
  family_pays_professional_tax:
    true: [one of us pays professional tax, professional tax is paid in our household, there is a professional tax payer among us]
    false: [none of us pays professional tax]
  family_professional_or_office_holder:
    true: [a member of the household is a practising lawyer, one of the household practises as a registered doctor, one of the household practises as a chartered accountant]
    false: [none of us is a practising professional or has held high office]
  maternity:
    none: [I am neither expecting nor a new mother]
    first_child: [I am expecting my first child, I am five months into my first pregnancy, my first baby is due in April]
    second_child_girl:
      - I gave birth to my second child, a girl, three months ago
      - my second baby came last month and is a girl
      - ten weeks ago I had a girl, my second child
    other: [I am expecting my third child, I am pregnant again after two children, my third baby is due soon]
  daughter_ages:
    empty: [I have no daughter under 18]
    any: [I have <daughters>, I am bringing up <daughters>, my children include <daughters>]
  earner_died_at_age:
    0: [we have not lost our main earner lately]
    any:
      - our main earner died this year aged <count>, which left me as head of the household
      - I have headed the household since its breadwinner died in March at the age of <count>
      - we lost our breadwinner, aged <count>, a few months ago, so I am the head of the family now
    any if is_widow is true:
      - my husband, our main earner, died this year aged <count>, which left me as head of the household
      - my husband was our breadwinner, so I have headed the household since he died in March at <count>
      - my husband was <count> and our main earner when he died a few months ago, so I head~ the family now
  enrolled_schemes:
    empty: [I am not enrolled in any scheme]
    any: [I am already enrolled in <schemes>, I have already signed up for <schemes>, my name is down for <schemes> already]
  documents_held:
    empty: [I have no papers at all]
    any:
      - I have no papers but my <documents>
      - for papers I have my <documents>, nothing more
      - I can show my <documents>, but no other paper
      - my file holds only my <documents>

hearsay:
  age:
    any: ["my cousin, who has a home of his own, is <count> years old"]
  disability_pct:
    any: [the medical board put our neighbour's disability at <count>%]
  occupation:
    government: [the man next door is a regular government employee]
    street_vendor: [a friend from my school days sells vegetables from a pushcart]
  monthly_income:
    any: [the woman next door earns <rupees> a month]
  annual_family_income:
    any: [the household that my sister married into gets <rupees> in a year]
  area:
    rural: [my aunt and her family live in a village]
    urban: [my aunt and her family live in town]
  house_type:
    kutcha: [the people across the road live in a kutcha house]
    pucca: [the people across the road live in a pucca house]
  has_lpg_or_piped_gas:
    true: [our neighbours have a gas connection]
    false: [our neighbours cook on firewood for want of a gas connection]
  irrigated_acres:
    any: ["my uncle, whose household is separate, owns <acres> of irrigated land"]
  is_bpl:
    true: [my friend's family is on the BPL list]
    false: [my friend's family is not on the BPL list]
  on_pmjay_list:
    true: [the health worker found our neighbours on the PM-JAY list]
    false: [the health worker could not find our neighbours on the PM-JAY list]
  has_bank_account:
    true: [the friend who told me of this centre has a bank account]
    false: [the friend who told me of this centre has no bank account]
