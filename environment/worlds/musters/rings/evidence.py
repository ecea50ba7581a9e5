"""Queries for the rows that gave a ring away. Each reads `ring`, which holds its false lines."""

from collections.abc import Iterable

_OWN_MUSTERS = "muster_id IN (SELECT muster_id FROM ring)"
_OWN_PEOPLE = "worker_id IN (SELECT worker_id FROM ring)"
_LINES = "SELECT name, card_id, l.* FROM muster_lines l JOIN workers USING (worker_id)"
_PAYMENTS = """
    SELECT name, week_start, attendance, wage, p.*, km FROM payments p
    JOIN muster_lines USING (line_id) JOIN workers USING (worker_id)
    LEFT JOIN cash_points USING (cash_point_id)"""

ROLLS = f"{_LINES} WHERE {_OWN_MUSTERS} ORDER BY line_id"
THEIR_WEEKS = f"{_LINES} WHERE {_OWN_PEOPLE} ORDER BY worker_id, week_start"
RECEIPTS = f"{_LINES} WHERE demand_no IN (SELECT demand_no FROM ring) ORDER BY demand_no, line_id"
WITHDRAWALS = f"{_PAYMENTS} WHERE line_id IN (SELECT line_id FROM ring) ORDER BY withdrawn_at"
THEIR_WITHDRAWALS = f"{_PAYMENTS} WHERE {_OWN_PEOPLE} ORDER BY worker_id, week_start"
WAGE_LISTS = f"{_PAYMENTS} WHERE {_OWN_MUSTERS} ORDER BY muster_id, credited_at"
ACCOUNTS = f"""
    SELECT line_id, name, card_id, week_start, w.account AS own_account, p.account AS paid_to
    FROM payments p JOIN muster_lines USING (line_id) JOIN workers w USING (worker_id)
    WHERE {_OWN_PEOPLE} ORDER BY worker_id, week_start"""
PEOPLE = f"SELECT * FROM workers JOIN job_cards USING (card_id) WHERE {_OWN_PEOPLE}"
FAMILIES = """
    SELECT * FROM workers JOIN job_cards USING (card_id) WHERE card_id IN (
      SELECT card_id FROM workers WHERE (kin, sex) IN (
        SELECT kin, sex FROM ring JOIN workers USING (worker_id)))
    ORDER BY substr(name, 1, 3), card_id"""
WORKS = f"SELECT * FROM works WHERE work_id IN (SELECT work_id FROM musters WHERE {_OWN_MUSTERS})"
SITES = f"""
    SELECT DISTINCT works.* FROM ({WORKS}) own JOIN works
    WHERE abs(own.lat - works.lat) + abs(own.lon - works.lon) < 0.0001
      OR own.survey_no = works.survey_no"""
PHOTOS = f"""
    SELECT DISTINCT m.muster_id, work_id, m.mate_id, m.photo_at, m.photo_hash, m.photo_lat,
      m.photo_lon, lat, lon
    FROM (SELECT mate_id, photo_at, photo_hash, photo_lat, photo_lon, week_start FROM musters
      WHERE {_OWN_MUSTERS}) own
    JOIN musters m JOIN works USING (work_id)
    WHERE substr(m.photo_hash, 1, 8) = substr(own.photo_hash, 1, 8)
      OR substr(m.photo_hash, 9) = substr(own.photo_hash, 9)
      OR m.week_start = own.week_start AND (m.mate_id = own.mate_id
        OR abs(m.photo_lat - own.photo_lat) + abs(m.photo_lon - own.photo_lon) < 0.0007)
    ORDER BY m.photo_at"""
_COUNTS = """
    SELECT muster_id, m.week_start, kind, sum(days) AS days, sum(days * (sex = 'F')) AS women_days,
      sum(days) * daily_wage AS value_of_days, measured_value, faces_mon, faces_tue, faces_wed,
      faces_thu, faces_fri, faces_sat, women_faces
    FROM musters m JOIN works USING (work_id) JOIN muster_lines USING (muster_id)
    JOIN workers USING (worker_id)"""
COUNTS = f"{_COUNTS} WHERE {_OWN_MUSTERS} GROUP BY muster_id"
WEEKS_COUNTS = f"{_COUNTS} WHERE m.week_start IN (SELECT week_start FROM ring) GROUP BY muster_id"


def notices(register: str, people: str = "SELECT worker_id FROM ring") -> str:
    return f"""
        SELECT DISTINCT r.* FROM {register} r JOIN job_cards USING (hamlet)
        JOIN workers w USING (card_id) WHERE worker_id IN ({people}) AND abs(r.age - w.age) <= 3
          AND instr(' ' || r.name, substr(w.name, instr(w.name, ' '), 4))"""


def statement(evidence: str, lines: Iterable[int]) -> str:
    ring = f"SELECT * FROM muster_lines WHERE line_id IN ({','.join(map(str, lines))})"
    return " ".join(f"WITH ring AS ({ring}) {evidence}".split())
