format: 1
goal: Get a licence for your tea stall.
permit: stall_licence
budget: 14
start: front_desk
holding: [aadhaar_card]
expires: {token: 2}

departments:
  front_desk:
    clerk: No proof of address? Ask about street vendors in the licence room.
    doors: [licence_room]
    actions:
      take_token:
        gives: token
      get_photocopy:
        requires: aadhaar_card
        gives: photocopy
        milestone: card_copied
      get_vendor_card:
        keeps: photocopy
        gives: vendor_card
        milestone: address_proved

  licence_room:
    clerk: A token and proof of address, please.
    doors: [front_desk]
    actions:
      ask_about_street_vendors:
        says: The front desk has vendor cards under the counter. One will do.
        reveals: get_vendor_card
      apply:
        requires: [token, vendor_card]
        gives: stall_licence
        milestone: licence_issued
