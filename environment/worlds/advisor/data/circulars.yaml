# Made-up local changes. Each takes the place of the scheme's condition on the same fields or, if
# there is none, is added to the rule.
version: 1
circulars:
  PM_KISAN: [irrigated_acres + dry_acres is under 3.05, annual_family_income is at most 160000]
  AYUSHMAN_BHARAT: [age is at least 62 or on_pmjay_list is true, annual_family_income is at most 100000]
  PM_AWAS_GRAMIN:
    - house_type is none or (house_type is one of kutcha, semi_pucca and rooms is at most 3)
    - house_type is none or (house_type is kutcha and rooms is at most 1)
  PM_AWAS_URBAN: [annual_family_income is at most 180000, annual_family_income is at most 1200000]
  MGNREGA: [age is at least 18 and age is at most 45, age is at least 30]
  NFSA_RATION:
    - (area is rural and annual_family_income is at most 210000) or (area is urban and annual_family_income is at most 260000)
    - is_bpl is true
  PM_UJJWALA:
    - gender is one of female, male, other
    - age is at least 35
  IGNOAPS: [age is at least 55, age is at least 65]
  IGNWPS: [age is at least 30, age is at least 55]
  IGNDPS: [disability_pct is at least 60, disability_pct is at least 90]
  NFBS: [earner_died_at_age is over 18 and earner_died_at_age is under 66]
  PMJJBY: [age is at least 18 and age is at most 55, age is at least 18 and age is at most 42]
  PMSBY: [age is at least 18 and age is at most 75, age is at least 18 and age is at most 55]
  ATAL_PENSION: [age is at least 18 and age is at most 45, age is at least 18 and age is at most 32]
  PM_SYM: [monthly_income is at most 18000, monthly_income is at most 9000, age is at least 18 and age is at most 45]
  PM_KISAN_MAANDHAN: [irrigated_acres + dry_acres is under 7.45, age is at least 18 and age is at most 45]
  PMMVY: [maternity is not none, maternity is first_child]
  SUKANYA_SAMRIDDHI: [daughter_ages has one under 13, daughter_ages has one under 6]
  PM_SVANIDHI: [area is urban, monthly_income is at most 10000]
  PM_VISHWAKARMA: [artisan_trade is not none, age is at least 18 and age is at most 45]
  PM_MUDRA: [age is at least 25 and age is at most 50, has_bank_account is true]
  E_SHRAM: [age is at least 16 and age is at most 50, monthly_income is at most 12000]
  SC_SCHOLARSHIP: [annual_family_income is at most 350000, annual_family_income is at most 150000]
