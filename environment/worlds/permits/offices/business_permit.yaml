format: 1
goal: Get a business permit for your tiffin centre.
permit: business_permit
budget: 25
start: reception
holding: [aadhaar_card, rent_agreement]

departments:
  reception:
    clerk: >-
      The trade section issues the permit. It will want a tax number, zoning clearance and a
      health certificate.
    doors: [health_office, tax_office, trade_section, zoning_office]
    actions:
      ask_about_old_circulars:
        says: Those went to the record room in the monsoon, and the record room leaks.
      ask_about_pending_files:
        says: Yours is not pending. You have not filed it.

  tax_office:
    clerk: A tax number is for premises that zoning has cleared. Bring me the clearance.
    hint: The zoning clerk has seen this circle before.
    doors: [reception, trade_section, zoning_office]
    actions:
      apply_for_tax_number:
        requires: [aadhaar_card, zoning_clearance]
        gives: tax_number
        milestone: tax_number_issued
        says: Quote it on every bill.
      ask_about_fee_schedules:
        says: They are on the wall behind the cupboard.
      ask_about_old_circulars:
        reveals: apply_for_provisional_tax_number
        says: >-
          Who told you about that? Very well. One of them lets me give a provisional number
          against a rent agreement, and zoning has to accept it.
      ask_about_pending_files:
        says: They are pending.
      apply_for_provisional_tax_number:
        requires: rent_agreement
        gives: provisional_tax_number
        milestone: provisional_number_issued
        says: Good for zoning only. Come back for the real one.

  zoning_office:
    clerk: >-
      I clear premises only for a business with a tax number. Yes, I know what they told you.
      Those who get out of it have asked about old circulars at the tax office.
    doors: [health_office, reception, tax_office]
    actions:
      apply_for_zoning_clearance:
        requires: [rent_agreement, tax_number or provisional_tax_number]
        gives: zoning_clearance
        milestone: zoning_cleared
        says: Mixed use. You may cook there.
      ask_about_fee_schedules:
        says: There is no fee. There is only the tax number.
      ask_about_pending_files:
        says: Look around you.

  health_office:
    clerk: Show me where the kitchen is and I will certify it.
    doors: [reception, zoning_office]
    actions:
      get_health_certificate:
        requires: rent_agreement
        gives: health_certificate
        milestone: health_certified
        says: Keep the chutney covered.
      ask_about_fee_schedules:
        says: Inspection is free this year.

  trade_section:
    clerk: Three papers, and none of them provisional.
    doors: [reception, tax_office]
    actions:
      apply_for_business_permit:
        requires: [tax_number, zoning_clearance, health_certificate]
        gives: business_permit
        milestone: permit_issued
        says: Frame it and hang it where customers can see.
