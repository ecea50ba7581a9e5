# A simulation's rule book, not advice. The rules were read from stored and second-hand copies of
# myScheme and ministry pages; `source` is the official address that those copies give.
#
# Every line of `rule` must hold; conditions.py has the grammar. The agent is shown these very lines.
# `shortlist` is the coarse screen: it lets through everyone eligible, and near misses too.
version: 1
schemes:
  PM_KISAN:
    name: PM-KISAN
    benefit: Rs 6,000 a year for a farming family, in three payments.
    rule:
      - &owns_land irrigated_acres is over 0 or dry_acres is over 0
      - &no_own_tax income_tax is not current
      - &no_family_tax family_pays_income_tax is false
      - family_govt_job is not higher
      - family_govt_pension_monthly is under 10000
      - family_professional_or_office_holder is false
    shortlist: [irrigated_acres is over 0 or dry_acres is over 0 or occupation is tenant_farmer]
    documents: [aadhaar, land_record, bank_passbook]
    source: https://pmkisan.gov.in/
    read_on: 2026-12-25
    simplification: A retired official is judged by the pension alone. The date of ownership is ignored.

  AYUSHMAN_BHARAT:
    name: Ayushman Bharat
    benefit: Cashless hospital care worth Rs 5 lakh a year for the family.
    rule:
      - age is at least 70 or on_pmjay_list is true
    shortlist: [age is at least 62 or on_pmjay_list is true]
    documents: [aadhaar]
    source: https://beneficiary.nha.gov.in
    read_on: 2026-12-25
    simplification: A listed family's proof of membership is left out, as is other central health cover.

  PM_AWAS_GRAMIN:
    name: PM Awas Gramin
    benefit: A place on the waiting list for Rs 1.2 lakh towards a house.
    rule:
      - area is rural
      - house_type is none or (house_type is kutcha and rooms is at most 2)
      - owns_3_or_4_wheeler is false
      - kcc_limit is under 50000
      - family_govt_job is none
      - has_registered_enterprise is false
      - monthly_income is at most 15000
      - max_member_monthly_income is at most 15000
      - *no_own_tax
      - *no_family_tax
      - family_pays_professional_tax is false
      - irrigated_acres is under 2.5
      - dry_acres is under 5
    shortlist: [area is rural, house_type is not pucca]
    documents: [aadhaar, bank_passbook, job_card, swachh_bharat_number]
    source: https://pmayg.dord.gov.in/
    read_on: 2026-12-25
    simplification: Ranking on the list is ignored, and the scheme is taken to run in every state.

  PM_AWAS_URBAN:
    name: PM Awas Urban
    benefit: Up to Rs 2.5 lakh to build a house, or up to Rs 1.8 lakh off a home loan's interest.
    rule:
      - area is urban
      - annual_family_income is at most 900000
      - owns_pucca_house_anywhere is false
      - housing_benefit_last_20y is false
    shortlist: [area is urban]
    documents: [aadhaar, family_aadhaar, income_certificate, bank_passbook, no_pucca_house_declaration]
    source: https://pmay-urban.gov.in/
    read_on: 2026-12-25
    simplification: The three income bands are one. Caste and land papers are left out.

  MGNREGA:
    name: MGNREGA work
    benefit: 125 days of paid work a year for the household, under the VB-G RAM G Act that replaced MGNREGA.
    rule:
      - area is rural
      - &adult age is at least 18
      - wants_manual_work is true
    shortlist: [area is rural]
    documents: [aadhaar, photo, bank_passbook]
    source: https://nrega.nic.in
    read_on: 2026-12-25
    simplification: The papers and the address are those of the old Act. The job card is the result, not a paper to bring.

  NFSA_RATION:
    name: NFSA ration card
    benefit: A priority card, with 5 kg of free grain a month for each person.
    rule:
      - &no_food_card ration_card is one of none, apl
      - (area is rural and annual_family_income is at most 150000) or (area is urban and annual_family_income is at most 200000)
      - area is urban or irrigated_acres/3.5 + dry_acres/7.5 is under 1
    shortlist: [*no_food_card, annual_family_income is at most 300000]
    documents: [family_aadhaar, address_proof, income_certificate, photo]
    source: https://nfsa.gov.in/
    read_on: 2026-12-25
    simplification: >-
      The limits are those that Telangana proposed in August 2024; weighing wet against dry land is
      ours. Antyodaya is not decided. The list of papers is unconfirmed.

  PM_UJJWALA:
    name: PM Ujjwala
    benefit: A cooking gas connection with no deposit, and a free stove and first refill.
    rule:
      - gender is female
      - *adult
      - has_lpg_or_piped_gas is false
      - poor_household is true
    shortlist: [has_lpg_or_piped_gas is false]
    documents: [photo, family_aadhaar, ration_card, bank_passbook, deprivation_declaration]
    source: https://www.pmuy.gov.in/
    read_on: 2026-12-25
    simplification: The declaration of deprivation is one yes or no. The ration card is the only family list.

  IGNOAPS:
    name: IGNOAPS old-age pension
    benefit: Rs 200 a month, and Rs 500 from the age of 80.
    rule:
      - &bpl is_bpl is true
      - age is at least 60
    shortlist: [age is at least 52]
    documents: [aadhaar, age_proof, address_proof, ration_card, bank_passbook, photo, no_pension_affidavit]
    source: &nsap https://nsap.dord.gov.in/
    read_on: 2026-12-25
    simplification: &pensions Each of the three pensions is judged alone, though they are seldom paid together.

  IGNWPS:
    name: IGNWPS widow pension
    benefit: Rs 300 a month, and Rs 500 from the age of 80.
    rule:
      - *bpl
      - is_widow is true
      - age is at least 40
    shortlist: [is_widow is true]
    documents: [aadhaar, death_certificate, bpl_certificate, age_proof, bank_passbook, photo]
    source: *nsap
    read_on: 2026-12-25
    simplification: *pensions

  IGNDPS:
    name: IGNDPS disability pension
    benefit: Rs 300 a month, and Rs 500 from the age of 80.
    rule:
      - *bpl
      - *adult
      - disability_pct is at least 80
    shortlist: [disability_pct is over 0]
    documents: [aadhaar, disability_certificate, bpl_certificate, age_proof, bank_passbook, photo]
    source: *nsap
    read_on: 2026-12-25
    simplification: *pensions

  NFBS:
    name: National Family Benefit
    benefit: Rs 20,000, once, after the death of the main earner.
    rule:
      - *bpl
      - earner_died_at_age is over 18 and earner_died_at_age is under 60
    shortlist: [earner_died_at_age is over 0]
    documents: [death_certificate, bpl_certificate, age_proof, aadhaar, address_proof, bank_passbook]
    source: *nsap
    read_on: 2026-12-25

  PMJJBY:
    name: PMJJBY life cover
    benefit: Rs 2 lakh on death, for Rs 436 a year.
    rule:
      - age is at least 18 and age is at most 50
      - &banked has_bank_account is true
    shortlist: [age is at most 56]
    documents: [aadhaar, bank_passbook, auto_debit_form]
    source: https://jansuraksha.gov.in/
    read_on: 2026-12-25
    simplification: &account_first The account must exist today; one that Jan Dhan would open does not count.

  PMSBY:
    name: PMSBY accident cover
    benefit: Rs 2 lakh on accidental death or total disability, for Rs 20 a year.
    rule:
      - age is at least 18 and age is under 70
      - *banked
    shortlist: [age is at most 75]
    documents: [aadhaar, bank_passbook, auto_debit_form]
    source: https://jansuraksha.gov.in/
    read_on: 2026-12-25
    simplification: Age is in completed years; the real limit goes by the nearest birthday.

  ATAL_PENSION:
    name: Atal Pension
    benefit: A pension of Rs 1,000 to 5,000 a month from 60, against contributions.
    rule:
      - age is at least 18 and age is under 40
      - *banked
      - income_tax is never
    shortlist: [&youngish age is at most 45]
    documents: [bank_passbook, nominee_form]
    source: https://jansuraksha.gov.in/Files/APY/ENGLISH/APY.pdf
    read_on: 2026-12-25
    simplification: *account_first

  PM_SYM:
    name: PM Shram Yogi Maandhan
    benefit: Rs 3,000 a month from 60. The Centre matches the worker's contributions.
    rule:
      - &unorganised occupation is one of tenant_farmer, farm_labourer, street_vendor, artisan, micro_business, other_informal
      - &up_to_40 age is at least 18 and age is at most 40
      - monthly_income is at most 15000
      - &no_fund social_security includes none of EPFO, ESIC, NPS
      - *no_own_tax
    shortlist: [*unorganised, *youngish]
    documents: [aadhaar, bank_passbook, linked_mobile]
    source: https://maandhan.in/
    read_on: 2026-12-25
    simplification: Unorganised work is this list of occupations.

  PM_KISAN_MAANDHAN:
    name: PM Kisan Maandhan
    benefit: Rs 3,000 a month from 60 for a small farmer, against contributions.
    rule:
      - *up_to_40
      - *owns_land
      - irrigated_acres + dry_acres is at most 4.94
      - *no_fund
      - enrolled_schemes includes none of PM_SYM
    shortlist: [*owns_land, *youngish]
    documents: [aadhaar, bank_passbook, land_record]
    source: https://maandhan.in/
    read_on: 2026-12-25
    simplification: The family's land counts as the citizen's. PM-KISAN's bars and the date of the land record are not applied.

  PMMVY:
    name: PM Matru Vandana
    benefit: Rs 5,000 for a first child, or Rs 6,000 for a second who is a girl.
    rule:
      - maternity is one of first_child, second_child_girl
      - age is at least 19 and age is at most 55
      - occupation is not government
      - >-
        annual_family_income is under 800000 or social_category is one of SC, ST
        or disability_pct is at least 40 or is_bpl is true or ration_card is one of priority, antyodaya
        or on_pmjay_list is true or enrolled_schemes includes one of E_SHRAM, PM_KISAN, MGNREGA
    shortlist: [maternity is not none]
    documents: [aadhaar, bank_passbook, mcp_card, linked_mobile]
    source: https://pmmvy.wcd.gov.in/
    read_on: 2026-12-25
    simplification: The route for anganwadi and ASHA workers, other maternity pay and the proof of category are left out.

  SUKANYA_SAMRIDDHI:
    name: Sukanya Samriddhi
    benefit: A high-interest savings account for a daughter, maturing after 21 years.
    rule:
      - daughter_ages has one under 10
    shortlist: [daughter_ages has one under 18]
    documents: [daughter_birth_certificate, aadhaar]
    source: https://www.indiapost.gov.in/
    read_on: 2026-12-25
    simplification: A family has one enrolment, whatever the number of daughters.

  PM_SVANIDHI:
    name: PM SVANidhi
    benefit: Loans without security of Rs 15,000, then 25,000, then 50,000.
    rule:
      - occupation is street_vendor
      - has_vending_proof is true
    shortlist: [occupation is street_vendor]
    documents: [vending_certificate, aadhaar, linked_mobile]
    source: https://pmsvanidhi.mohua.gov.in/
    read_on: 2026-12-25
    simplification: A town's recognition is taken to show that the vendor trades there.

  PM_VISHWAKARMA:
    name: PM Vishwakarma
    benefit: Rs 15,000 for tools, paid training, and loans of Rs 1 lakh and 2 lakh at 5%.
    rule:
      - *adult
      - occupation is artisan
      - >-
        artisan_trade is one of carpenter, boat_maker, armourer, blacksmith, toolkit_maker, locksmith,
        goldsmith, potter, sculptor, cobbler, mason, basket_maker, toy_maker, barber, garland_maker,
        washerman, tailor, fishing_net_maker
      - family_govt_job is none
      - barring_business_loan_5y is false
    shortlist: [occupation is artisan]
    documents: [aadhaar, linked_mobile, bank_passbook, ration_card]
    source: https://pmvishwakarma.gov.in/
    read_on: 2026-12-25
    simplification: No other member of the family is taken to be registered.

  PM_JAN_DHAN:
    name: PM Jan Dhan
    benefit: A bank account with no minimum balance, and a card with accident cover.
    rule:
      - age is at least 10
      - has_bank_account is false
    shortlist: [has_bank_account is false]
    documents: [aadhaar, photo]
    source: https://www.pmjdy.gov.in/
    read_on: 2026-12-25
    simplification: Only for those with no account. The small account that needs no papers is left out.

  PM_MUDRA:
    name: PM Mudra
    benefit: A business loan of up to Rs 10 lakh, if the lender agrees.
    rule:
      - &own_business occupation is one of street_vendor, artisan, micro_business
      - *adult
      - loan_defaulter is false
    shortlist: [*own_business]
    documents: [aadhaar, address_proof, photo, business_proof, purchase_quotation]
    source: https://www.mudra.org.in/
    read_on: 2026-12-25
    simplification: A business that is only planned does not count. The age limit is unconfirmed.

  E_SHRAM:
    name: e-Shram
    benefit: A permanent number and card as an unorganised worker. No cash.
    rule:
      - *unorganised
      - age is at least 16
      - social_security includes none of EPFO, ESIC
      - *no_own_tax
    shortlist: [occupation is not none, occupation is not student, occupation is not farmer]
    documents: [aadhaar, linked_mobile]
    source: https://eshram.gov.in/
    read_on: 2026-12-25
    simplification: Unorganised work is this list of occupations.

  SC_SCHOLARSHIP:
    name: SC post-matric scholarship
    benefit: Compulsory fees, and an allowance of Rs 2,500 to 13,500 a year.
    rule:
      - social_category is SC
      - post_matric_student is true
      - annual_family_income is at most 250000
    shortlist: [post_matric_student is true]
    documents: [caste_certificate, income_certificate, exam_certificates, aadhaar, bank_passbook, photo]
    source: https://socialjustice.gov.in/schemes/25
    read_on: 2026-12-25
    simplification: >-
      The guidelines are those that ran to 2025-26. Other scholarships, repeated stages and
      management seats are left out, and the household's income stands for the parents'.
