# `chance` is how often a generated citizen holds the paper, given `held_if`. It is made up.
version: 1
documents:
  aadhaar: {name: Aadhaar card, chance: 0.88}
  family_aadhaar: {name: Aadhaar copies for the whole family, chance: 0.3}
  photo: {name: passport photograph, chance: 0.55}
  linked_mobile: {name: Aadhaar-linked mobile number, chance: 0.55}
  address_proof: {name: proof of address, chance: 0.4, held_if: house_type is not none}
  age_proof: {name: proof of age, chance: 0.3}
  bank_passbook: {name: bank passbook, chance: 0.75, held_if: has_bank_account is true}
  ration_card: {name: ration card, chance: 1, held_if: ration_card is not none}
  bpl_certificate: {name: BPL certificate, chance: 0.35, held_if: is_bpl is true}
  income_certificate: {name: income certificate, chance: 0.2}
  caste_certificate: {name: caste certificate, chance: 0.3, held_if: social_category is not other}
  land_record: {name: land record, chance: 0.55, held_if: irrigated_acres + dry_acres is over 0}
  job_card: {name: job card, chance: 1, held_if: enrolled_schemes includes one of MGNREGA}
  swachh_bharat_number: {name: Swachh Bharat number, chance: 0.1, held_if: area is rural}
  death_certificate:
    name: late relative's death certificate
    chance: 0.5
    held_if: is_widow is true or earner_died_at_age is over 0
  disability_certificate: {name: disability certificate, chance: 0.6, held_if: disability_pct is over 0}
  mcp_card: {name: mother-and-child card, chance: 0.5, held_if: maternity is not none}
  daughter_birth_certificate:
    name: daughter's birth certificate
    chance: 0.45
    held_if: daughter_ages has one under 18
  exam_certificates: {name: exam certificates, chance: 0.7, held_if: post_matric_student is true}
  vending_certificate:
    name: vending certificate
    chance: 0.5
    held_if: has_vending_proof is true
  business_proof:
    name: proof of business
    chance: 0.4
    held_if: occupation is one of street_vendor, artisan, micro_business
  purchase_quotation: {name: purchase quotation, chance: 0}
  auto_debit_form: {name: signed auto-debit form, chance: 0}
  nominee_form: {name: registration form with a nominee, chance: 0}
  no_pucca_house_declaration: {name: declaration of no pucca house, chance: 0}
  deprivation_declaration: {name: declaration of deprivation, chance: 0}
  no_pension_affidavit: {name: affidavit of no other pension, chance: 0}
