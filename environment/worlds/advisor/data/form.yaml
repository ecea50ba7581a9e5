# The profile. A story always tells a fact that differs from its default; a fact with no default
# may have to be asked for. `also` holds other words for a value. `ids` names a catalogue.
version: 1
fields:
  age: {type: integer, max: 120, description: Completed years}
  gender: {type: choice, values: [female, male, other], also: {f: female, woman: female, m: male, man: male}}
  area: {type: choice, values: [rural, urban], also: {village: rural, town: urban, city: urban}}
  social_category: {type: choice, values: [SC, ST, OBC, other], also: {general: other}}
  is_widow: {type: boolean, default: false, description: And not remarried}
  disability_pct: {type: integer, max: 100, default: 0}
  occupation:
    type: choice
    values: [farmer, tenant_farmer, farm_labourer, street_vendor, artisan, micro_business,
             other_informal, private_salaried, government, student, none]
    also: {farm_laborer: farm_labourer, unemployed: none}
    description: A farmer works the family's own land
  artisan_trade:
    type: choice
    default: none
    values: [none, carpenter, boat_maker, armourer, blacksmith, toolkit_maker, locksmith, goldsmith,
             potter, sculptor, cobbler, mason, basket_maker, toy_maker, barber, garland_maker,
             washerman, tailor, fishing_net_maker, handloom_weaver, block_printer, bangle_maker]
  post_matric_student: {type: boolean, default: false, description: On a recognised course after class 10}
  has_vending_proof: {type: boolean, description: Recognised by a town as a street vendor}
  wants_manual_work: {type: boolean, description: Wants unskilled work on public works}
  social_security: {type: choice_list, values: [EPFO, ESIC, NPS], default: []}
  monthly_income: {type: number, description: The citizen's own earnings in rupees}
  max_member_monthly_income: {type: number, description: The most that any other member earns in rupees}
  annual_family_income: {type: number, description: The whole household's in rupees}
  income_tax: {type: choice, values: [never, past, current], description: The citizen's own}
  has_bank_account: {type: boolean, description: Or a post office account}
  loan_defaulter: {type: boolean, default: false}
  barring_business_loan_5y:
    type: boolean
    default: false
    description: A PMEGP loan in the last 5 years, or an unpaid Mudra or SVANidhi loan from them
  ration_card:
    type: choice
    values: [none, apl, priority, antyodaya]
    also: {phh: priority, aay: antyodaya}
  is_bpl: {type: boolean, description: "On the BPL list, which is separate from the ration card"}
  on_pmjay_list: {type: boolean, description: On the PM-JAY list of families}
  poor_household: {type: boolean, description: Can truthfully declare itself deprived}
  has_lpg_or_piped_gas: {type: boolean}
  house_type: {type: choice, values: [none, kutcha, semi_pucca, pucca], description: Where they live}
  rooms: {type: integer, max: 100}
  owns_pucca_house_anywhere: {type: boolean, description: Anyone in the family}
  housing_benefit_last_20y: {type: boolean, default: false}
  irrigated_acres: {type: number, default: 0, description: Owned by the family}
  dry_acres: {type: number, default: 0, description: Owned by the family}
  kcc_limit: {type: number, default: 0, description: Kisan Credit Card limit in rupees}
  owns_3_or_4_wheeler: {type: boolean, default: false, description: Motorised; a tractor counts}
  has_registered_enterprise: {type: boolean, default: false, description: Not a farm}
  family_govt_job:
    type: choice
    values: [none, group_d, higher]
    default: none
    description: Held by the citizen or anyone in the household
  family_govt_pension_monthly: {type: number, default: 0, description: Rupees from a post above Group D}
  family_pays_income_tax: {type: boolean, default: false, description: Another member}
  family_pays_professional_tax: {type: boolean, default: false, description: Any member}
  family_professional_or_office_holder:
    type: boolean
    default: false
    description: A practising doctor, lawyer or the like, or a holder of high public office
  maternity:
    type: choice
    values: [none, first_child, second_child_girl, other]
    default: none
    description: Pregnant, or within 270 days of a birth
  daughter_ages: {type: integer_list, max: 120, default: [], description: Daughters under 18; a baby is 0}
  earner_died_at_age:
    type: integer
    max: 120
    default: 0
    description: If the main earner died and the citizen now heads the household
  enrolled_schemes: {type: choice_list, ids: schemes, default: [], description: Scheme ids}
  documents_held: {type: choice_list, ids: documents, default: [], description: Document ids}
