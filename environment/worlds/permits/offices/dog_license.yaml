format: 1
goal: Get a licence for your dog, Moti.
permit: dog_license
budget: 15
start: reception
holding: [aadhaar_card]

departments:
  reception:
    clerk: >-
      A dog? The licence section will want an application form from me, a vaccination
      certificate from the veterinary clinic and a fee receipt from the cash counter.
    hint: The form is here, the injection is at the clinic, and the fee comes after both.
    doors: [veterinary_clinic]
    actions:
      take_application_form:
        gives: application_form
        says: Block letters, please. The dog need not sign.

  veterinary_clinic:
    clerk: Hold him still. It takes a moment.
    doors: [reception, cash_counter]
    actions:
      get_vaccination_certificate:
        requires: aadhaar_card
        gives: vaccination_certificate
        milestone: dog_vaccinated
        says: Rabies done. Good dog.

  cash_counter:
    clerk: No certificate, no receipt. And bring exact change.
    doors: [reception, veterinary_clinic, licence_section]
    actions:
      pay_fee:
        requires: vaccination_certificate
        gives: fee_receipt
        milestone: fee_paid
        says: Keep the receipt. We don't give a second one gladly.

  licence_section:
    clerk: Form, certificate, receipt. In that order, pinned at the corner.
    doors: [reception, cash_counter]
    actions:
      submit_application:
        requires: [application_form, vaccination_certificate, fee_receipt]
        gives: acknowledgement_slip
        milestone: application_submitted
        says: All in order. Show me that slip and the licence is yours.
      collect_license:
        requires: acknowledgement_slip
        gives: dog_license
        milestone: license_issued
        says: Here is the licence, and a tag for his collar.
