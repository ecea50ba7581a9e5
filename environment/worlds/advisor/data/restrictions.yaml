# Made-up local limits, any of which a dated circular may add to a rule that is silent on its field.
version: 1
restrictions:
  - social_category is one of SC, ST
  - gender is female
  - annual_family_income is at most 100000
  - ration_card is one of priority, antyodaya
  - house_type is not pucca
