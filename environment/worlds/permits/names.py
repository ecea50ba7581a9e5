"""What generated offices are called, and what their clerks say."""

from typing import NamedTuple


class Bureau(NamedTuple):
    id: str
    permit: str
    papers: tuple[str, ...]


def _bureau(name: str, permit: str, papers: str) -> Bureau:
    return Bureau(name, permit, tuple(papers.split()))


ENTRANCE = "enquiry_counter"
IDENTITY_CARD = "aadhaar_card"
BUREAUS = (
    _bureau(
        "revenue_office", "land_conversion_order", "land_record mutation_order solvency_certificate"
    ),
    _bureau(
        "survey_office", "subdivision_permit", "field_sketch boundary_report village_map_extract"
    ),
    _bureau(
        "sub_registrar",
        "society_registration",
        "encumbrance_certificate lease_deed valuation_report",
    ),
    _bureau("fire_station", "firework_stall_licence", "fire_noc extinguisher_report exit_plan"),
    _bureau(
        "health_office",
        "eating_house_licence",
        "sanitary_certificate water_test_report medical_report",
    ),
    _bureau("town_planning", "layout_permit", "zoning_certificate site_plan road_width_report"),
    _bureau("pollution_board", "rice_mill_consent", "effluent_report noise_report waste_plan"),
    _bureau(
        "police_station",
        "procession_permit",
        "police_verification traffic_noc character_certificate",
    ),
    _bureau(
        "electricity_office", "pump_set_connection", "load_sanction wiring_report meter_number"
    ),
    _bureau("water_board", "borewell_permit", "groundwater_report pipeline_noc drainage_plan"),
    _bureau(
        "labour_office", "shop_registration", "worker_register employer_number wage_declaration"
    ),
    _bureau("tax_office", "trade_licence", "tax_number no_dues_certificate assessment_order"),
    _bureau("forest_office", "timber_transit_permit", "tree_count felling_noc sapling_receipt"),
    _bureau(
        "transport_office",
        "goods_carrier_permit",
        "fitness_certificate route_approval road_tax_receipt",
    ),
    _bureau(
        "panchayat_office",
        "weekly_market_licence",
        "residence_certificate sabha_resolution house_number",
    ),
)
PAPERS = tuple(paper for bureau in BUREAUS for paper in bureau.papers)
KEPT_PAPERS = ("attested_photocopy", "court_fee_stamp", "passport_photo", "notarised_affidavit")
EXPIRING_PAPERS = ("queue_token", "visitor_pass", "appointment_slip", "payment_challan")

TOPICS = (
    "old_circulars",
    "pending_files",
    "counter_timings",
    "fee_schedules",
    "grievance_day",
    "staff_transfers",
    "audit_season",
    "postal_applications",
    "lost_receipts",
    "holiday_lists",
    "inspection_rounds",
    "record_keeping",
)
GREETINGS = (
    "The notice has it all. Please read it before you queue.",
    "Yes? Be quick, it is nearly lunch.",
    "Originals only, and one person at a time.",
    "The officer is on tour, but I can sign.",
    "The server is up today, so you are in luck.",
    "Come, sit. Mind the files.",
)
SHRUGS = (
    "There is nothing in that for your case.",
    "That is not my seat. I can't tell you anything.",
    "All is as it was last year. It won't help you.",
)
TIPS = (
    "Stuck for want of the {paper}? Go to the {place} and ask about {topic}.",
    "A man with no {paper} got through last week, after he raised {topic} at the {place}.",
    "I can't waive the {paper}, but at the {place} they turn helpful if you bring up {topic}.",
    "Between us, {topic} is what to mention at the {place} when the {paper} holds you up.",
)
# The same tips from the very clerk who can help.
OWN_TIPS = (
    "Stuck for want of the {paper}? Ask me about {topic}, right here in the {place}.",
    "A man with no {paper} got through last week, after he raised {topic} here in the {place}.",
    "I can't waive the {paper}, but here in the {place} we turn helpful if you bring up {topic}.",
    "Between us, {topic} is what to mention here in the {place} when the {paper} holds you up.",
)
WAY_ROUND = "Since you ask, I can issue a provisional {paper}. It will do for the {blocked}."
