format: 1
goal: Get a permit to build a house on your plot.
permit: construction_permit
budget: 40
start: reception
holding: [aadhaar_card, title_deed]

departments:
  reception:
    clerk: >-
      Survey first. Then the environment, then the architect, then your neighbours, and only
      then the building section. People who try another order come back to me looking tired.
    hint: Nothing moves without the survey report.
    doors: [building_section, environment_cell, survey_office, ward_office]
    actions:
      take_application_form:
        gives: application_form
        milestone: form_collected
        says: The building section will want this at the end.

  survey_office:
    clerk: >-
      Bring the deed and I will measure the plot. For a plot this small, my site assessment
      does in place of an environmental clearance.
    doors: [architect_office, environment_cell, reception, treasury]
    actions:
      request_survey:
        requires: title_deed
        gives: survey_report
        milestone: plot_surveyed
        says: Two hundred square yards, less the drain.
      request_site_assessment:
        requires: [survey_report, assessment_receipt]
        gives: site_assessment
        milestone: environment_cleared
        says: No tank bed, no trees of note. The architect will take this.

  environment_cell:
    clerk: I need the survey, and a soil report made from it, before I can clear anything.
    doors: [reception, survey_office]
    actions:
      request_soil_test:
        requires: survey_report
        gives: soil_report
        says: Red soil over rock.
      apply_for_environmental_clearance:
        requires: [survey_report, soil_report]
        gives: environmental_clearance
        milestone: environment_cleared
        says: Cleared. Dig a pit for the rainwater.

  treasury:
    clerk: Every fee in the building is paid here, against the survey report.
    doors: [architect_office, reception, survey_office]
    actions:
      pay_architect_fee:
        requires: survey_report
        gives: architect_fee_receipt
        milestone: architect_fee_paid
        says: The architect keeps this receipt.
      pay_assessment_fee:
        requires: survey_report
        gives: assessment_receipt
        says: Take it to the survey office.

  architect_office:
    clerk: I stamp plans for land that is surveyed and cleared, once my fee is paid.
    doors: [survey_office, treasury, ward_office]
    actions:
      get_architect_stamp:
        requires: [survey_report, environmental_clearance or site_assessment]
        keeps: architect_fee_receipt
        gives: stamped_plan
        milestone: plan_stamped
        says: Ground plus one. Show it to the neighbours.

  ward_office:
    clerk: Neighbours sign for a stamped plan, not for a promise. Post it, and I will call them.
    doors: [architect_office, building_section, reception]
    actions:
      post_public_notice:
        requires: stamped_plan
        gives: notice_copy
        milestone: notice_posted
        says: It is on the board, under the cricket fixtures.
      collect_neighbours_consent:
        requires: notice_copy
        gives: neighbours_consent
        milestone: neighbours_agreed
        says: All four signed. One wants the mango tree left alone.

  building_section:
    clerk: The form, the stamped plan and the consent. I don't look at half a file.
    doors: [reception, ward_office]
    actions:
      submit_application:
        requires: [application_form, stamped_plan, neighbours_consent]
        gives: file_number
        milestone: application_submitted
        says: Your file has a number now. Quote it and I will sign.
      collect_construction_permit:
        requires: file_number
        gives: construction_permit
        milestone: permit_issued
        says: Build what is on the plan, and no more.
