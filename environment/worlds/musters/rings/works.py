"""Works that were never done, so that whole musters are false."""

from dataclasses import replace

from environment.worlds.musters.days import DAY, FULL_WEEK, HOUR, MINUTE, WEEKDAYS, office_day
from environment.worlds.musters.records import NURSERY, Line, Muster, Work
from environment.worlds.musters.rings import evidence
from environment.worlds.musters.rings.absentees import Patients, linked
from environment.worlds.musters.rings.kind import ON_MUSTER, Kind, claim, is_free
from environment.worlds.musters.rings.rolls import ShutDays
from environment.worlds.musters.season import WORK_KINDS


def _at_one_rate(lines: list[Line]) -> list[Line]:
    """A second trace: real piecework earns another daily wage each week."""
    for line in lines:
        rate = line.muster.daily_wage = lines[0].muster.daily_wage
        line.daily_wage = rate + rate // 10 * (line.worker.card.hamlet != line.muster.work.hamlet)
    return lines


class _FalseWork(Kind):
    is_about_works = True


class CopiedRolls(_FalseWork):
    name = "copied rolls"
    how = "The rolls of a work that was never done were copied from earlier weeks."
    trace = "Each has the same people, present on the same days, as an earlier muster."
    excuse = "The same people came back for another week, on days of their own."
    shown_by = evidence.THEIR_WEEKS
    detector = """
        WITH rolls AS (
          SELECT muster_id, week_start, sum(worker_id) || '/' || sum(worker_id * days) AS roll
          FROM muster_lines GROUP BY muster_id HAVING count(*) >= 5)
        SELECT line_id FROM muster_lines WHERE muster_id IN (
          SELECT a.muster_id FROM rolls a JOIN rolls b USING (roll)
          WHERE a.week_start > b.week_start)"""

    def plant(self) -> list[Line]:
        for work in self.works():
            sources = [m for m in self.free_musters() if m.week < work.musters[0].week]
            pairs = [(muster, self._source_for(muster, sources)) for muster in work.musters]
            if all(source for _, source in pairs):
                for muster, source in pairs:
                    self._copy(source[0], muster)
                return work.lines
        return []

    def mimic(self) -> list[Line]:
        for work in self.works():
            first, second = work.musters[:2]
            if self._source_for(second, [first]):
                self._copy(first, second)
                for line in second.lines:
                    line.days = self.season.attendance(second)
                claim(second.lines)
                return second.lines
        return []

    def _source_for(self, muster: Muster, sources: list[Muster]) -> list[Muster]:
        """Those that put nobody at two sites or on a shut day, and erase no quoted receipt."""
        is_quoted = any(line.receipt_of in muster.lines for line in self.gang.lines)
        busy = {
            line.worker
            for other in self.season.musters_in(muster.week)
            if other is not muster
            for line in other.lines
        }
        return [
            source
            for source in self.dice.shuffled(sources)
            if not is_quoted
            and not source.open_days & ~muster.open_days
            and busy.isdisjoint(line.worker for line in source.lines)
        ]

    def _copy(self, source: Muster, muster: Muster) -> None:
        for line in muster.lines:
            line.worker.lines.remove(line)
        muster.lines = []
        for line in source.lines:
            self.season.add_line(muster, line.worker, line.days)
        claim(source.lines)
        muster.slips.add(ShutDays.name)  # That slip would spoil the copy.


class ClosedWork(_FalseWork):
    name = "closed work"
    detail = 1
    how = "Musters went on being written for a work that was finished."
    trace = "Their weeks start after the work's date of completion."
    shown_by = evidence.WORKS
    detector = f"""
        SELECT line_id FROM {ON_MUSTER} JOIN works USING (work_id)
        WHERE m.week_start > completed_on"""

    def plant(self) -> list[Line]:
        for work in self.works():
            late = work.musters[-2:] if len(work.musters) > 2 else work.musters[-1:]
            work.completed_on = late[0].monday - 2
            claim(work.lines)
            return [line for muster in late for line in muster.lines]
        return []


class ReusedPhotos(_FalseWork):
    name = "reused photos"
    is_subtle = True
    how = "A work that was never done was given pictures of old photos from other sites."
    trace = "Each photo's hash is nearly that of an earlier photo of another work."
    excuse = "The photo is like last week's because it shows the same site."
    shown_by = evidence.PHOTOS
    detector = """
        WITH halves AS (
          SELECT muster_id, work_id, week_start, substr(photo_hash, 1, 8) AS half FROM musters
          UNION ALL SELECT muster_id, work_id, week_start, substr(photo_hash, 9) FROM musters)
        SELECT line_id FROM muster_lines WHERE muster_id IN (
          SELECT muster_id FROM (
            SELECT *, first_value(work_id) OVER (PARTITION BY half ORDER BY week_start) AS first
            FROM halves)
          WHERE work_id != first)"""

    def plant(self) -> list[Line]:
        for work in self.works():
            sources = [m for m in self.free_musters() if m.week < work.musters[0].week]
            if len(sources) >= len(work.musters):
                for muster, source in zip(work.musters, sources, strict=False):
                    self._imitate(source, muster)
                return work.lines
        return []

    def mimic(self) -> list[Line]:
        for work in self.works():
            self._imitate(*work.musters[:2])
            return work.musters[1].lines
        return []

    def _imitate(self, source: Muster, muster: Muster) -> None:
        half = self.dice.choice((0, 32))
        bits = self.dice.shuffled(range(half, half + 32))[: self.dice.between(2, 4)]
        muster.photo_hash = source.photo_hash ^ sum(1 << bit for bit in bits)
        source.lines[0].is_claimed = True  # So that the source's own photo stays as it is.


class OneSpot(_FalseWork):
    name = "photos from one spot"
    is_subtle = True
    how = "The photos of a work that was never done were staged in somebody's yard."
    trace = "All were taken at one spot far from the site, and the daily wage never changes."
    excuse = "The phone's GPS was poor, and put each photo somewhere else."
    shown_by = evidence.PHOTOS
    detector = f"""
        SELECT line_id FROM {ON_MUSTER} WHERE work_id IN (
          SELECT work_id FROM musters JOIN works USING (work_id) GROUP BY work_id
          HAVING count(*) > 1 AND min(abs(photo_lat - lat) + abs(photo_lon - lon)) > 0.003
            AND max(photo_lat) - min(photo_lat) + max(photo_lon) - min(photo_lon) < 0.0003)"""

    def plant(self) -> list[Line]:
        for work in self.works():
            north, east = self.season.near(work.place, 0.003)
            yard = north + self.dice.choice((-0.013, 0.013)), east
            for muster in work.musters:
                muster.photo_place = self.season.near(yard, 0.00002)
            return _at_one_rate(work.lines)
        return []

    def mimic(self) -> list[Line]:
        for work in self.works():
            for muster in work.musters:
                muster.photo_place = self.season.near(work.place, 0.011)
            return work.lines
        return []


class PaidSite(_FalseWork):
    name = "site already paid for"
    how = "A finished work was sanctioned again under a new number, and nothing was dug."
    trace = "An earlier work of the same kind and stage was completed on the same survey number."
    excuse = "The work was a second stage, or another kind of work on the same land."
    shown_by = evidence.SITES
    detector = f"""
        SELECT line_id FROM {ON_MUSTER} WHERE work_id IN (
          SELECT a.work_id FROM works a JOIN works b USING (kind, hamlet, survey_no, stage)
          WHERE a.sanctioned_on > b.completed_on)"""

    def plant(self) -> list[Line]:
        for work in self.works():
            self._precede(work)
            return work.lines
        return []

    def mimic(self) -> list[Line]:
        for work in self.works():
            earlier = self._precede(work)
            if self.dice.chance(0.5):
                work.stage = 2
            else:
                earlier.kind = self.dice.choice([kind for kind in WORK_KINDS if kind != work.kind])
            return work.lines
        return []

    def _precede(self, work: Work) -> Work:
        completed_on = office_day(min(0, work.sanctioned_on) - self.dice.between(30, 300))
        earlier = replace(
            work,
            place=self.season.near(work.place, 0.0002),
            sanctioned_on=office_day(completed_on - self.dice.between(40, 120)),
            completed_on=completed_on,
            stage=1,
            musters=[],
        )
        self.season.works.append(earlier)
        return earlier


class DugInTheRain(_FalseWork):
    name = "dug in the rain"
    held_out = True
    how = "The musters of a work that was never done were made up with no eye on the weather."
    trace = "It alone of the earthworks ran on days when rain shut all the others."
    _EACH_DAY = " UNION ALL ".join(
        f"SELECT work_id, week_start, '{day}' AS day, faces_{day} AS faces FROM digs"
        for day in WEEKDAYS
    )
    shown_by = evidence.WEEKS_COUNTS
    detector = f"""
        WITH digs AS (SELECT * FROM musters JOIN works USING (work_id) WHERE kind != '{NURSERY}'),
        days AS ({_EACH_DAY}),
        wet AS (SELECT week_start, day FROM days GROUP BY 1, 2
          HAVING sum(faces = 0) >= 4 AND sum(faces > 0) = 1)
        SELECT line_id FROM {ON_MUSTER} WHERE work_id IN (
          SELECT work_id FROM days JOIN wet USING (week_start, day) WHERE faces > 0)"""

    def plant(self) -> list[Line]:
        for work in self.works():
            if work.kind != NURSERY and sum(map(self._is_washed_out, work.musters)) >= 2:
                for muster in work.musters:
                    muster.open_days = FULL_WEEK
                    for line in muster.lines:
                        line.days = self.season.attendance(muster)
                return work.lines
        return []

    def _is_washed_out(self, muster: Muster) -> bool:
        others = self.season.musters_in(muster.week)
        digs = sum(bool(other.lines) and other.work.kind != NURSERY for other in others)
        return bool(self.season.rain[muster.week]) and digs >= 5


class MateInTwoPlaces(_FalseWork):
    name = "mate in two places"
    held_out = True
    how = "A mate of another hamlet lent a name to a work that was never done."
    trace = "Its photos are timed within minutes of that mate's own, kilometres away."
    excuse = "The mate ran two sites that week, and had time to get from one to the other."
    shown_by = evidence.PHOTOS
    detector = """
        SELECT line_id FROM muster_lines WHERE muster_id IN (
          SELECT a.muster_id FROM musters a JOIN musters b USING (mate_id, week_start)
          JOIN works k ON k.work_id = a.work_id JOIN workers w ON w.worker_id = a.mate_id
          JOIN job_cards c USING (card_id)
          WHERE a.muster_id != b.muster_id AND k.hamlet != c.hamlet
            AND abs(julianday(a.photo_at) - julianday(b.photo_at)) * 1440 < 6)"""

    def plant(self) -> list[Line]:
        return self._lend_mate(40, 4 * MINUTE)

    def mimic(self) -> list[Line]:
        return self._lend_mate(50 * MINUTE, 2 * HOUR)

    def _lend_mate(self, soonest: int, latest: int) -> list[Line]:
        others = [gang for gang in self.season.gangs if gang.hamlet != self.gang.hamlet]
        for work in self.works():
            for gang in self.dice.shuffled(others)[:12]:
                own = {m.week: m for m in gang.musters if len(m.lines) > 1 and is_free(m.lines[:1])}
                pairs = [(m, own[m.week]) for m in work.musters if m.week in own]
                if sum(a.photo_at // DAY == b.photo_at // DAY for a, b in pairs) == len(
                    work.musters
                ):
                    for muster, real in pairs:
                        muster.mate = gang.mate
                        muster.photo_at = real.photo_at + self.dice.between(soonest, latest)
                        real.lines[0].is_claimed = True  # So that the real muster stays real.
                    return work.lines
        return []


class SameGround(PaidSite):
    name = "old work under a new number"
    is_subtle = True
    held_out = True
    how = "A finished work was shown again under another survey number, and nothing was dug."
    trace = "An earlier work of the same kind lies within a few metres of it."
    detector = f"""
        SELECT line_id FROM {ON_MUSTER} WHERE work_id IN (
          SELECT a.work_id FROM works a JOIN works b USING (kind, hamlet, stage)
          WHERE a.sanctioned_on > b.completed_on
            AND abs(a.lat - b.lat) + abs(a.lon - b.lon) < 0.00007)"""

    def plant(self) -> list[Line]:
        for work in self.works():
            earlier = self._precede(work)
            earlier.place = self.season.near(work.place, 0.00001)
            earlier.survey_no = self.season.new_survey_no()
            return work.lines
        return []


class BorrowedCrowd(_FalseWork):
    name = "another gang's photos"
    how = "A work that was never done was given photos of whichever gang was at work elsewhere."
    trace = "Each photo was taken at another work's site, within minutes of that work's own."
    shown_by = evidence.PHOTOS
    detector = """
        SELECT line_id FROM muster_lines WHERE muster_id IN (
          SELECT a.muster_id FROM musters a JOIN works USING (work_id)
          JOIN musters b USING (week_start)
          WHERE a.muster_id != b.muster_id
            AND abs(a.photo_lat - lat) + abs(a.photo_lon - lon) > 0.01
            AND abs(a.photo_lat - b.photo_lat) + abs(a.photo_lon - b.photo_lon) < 0.0007
            AND abs(julianday(a.photo_at) - julianday(b.photo_at)) * 1440 < 15)"""

    def plant(self) -> list[Line]:
        for work in self.works():
            crowds = [self._crowds_for(muster) for muster in work.musters]
            if all(crowds):
                for muster, real in zip(work.musters, map(self.dice.choice, crowds), strict=True):
                    muster.photo_place = self.season.near(real.photo_place, 0.0001)
                    muster.photo_at = real.photo_at + self.dice.between(MINUTE, 12 * MINUTE)
                    real.lines[0].is_claimed = True  # So that the real muster stays real.
                return work.lines
        return []

    def _crowds_for(self, muster: Muster) -> list[Muster]:
        return [
            other
            for other in self.season.musters_in(muster.week)
            if other.lines
            and is_free(other.lines)
            and other.work.hamlet != muster.work.hamlet
            and other.photo_at // DAY == muster.photo_at // DAY
        ]


class OneClockTime(_FalseWork):
    name = "photos at one time of day"
    is_subtle = True
    how = "The photos of a work that was never done had their dates edited, and not their times."
    trace = "Every week's photo was timed alike to the second, and the daily wage never changes."
    excuse = "The mate is punctual, and took the photo at about the same time each week."
    shown_by = evidence.PHOTOS
    detector = f"""
        SELECT line_id FROM {ON_MUSTER} WHERE work_id IN (
          SELECT work_id FROM musters GROUP BY 1
          HAVING count(*) > 1 AND count(DISTINCT substr(photo_at, 12)) = 1)"""

    def plant(self) -> list[Line]:
        return _at_one_rate(self._set_clocks(drift=0))

    def mimic(self) -> list[Line]:
        return self._set_clocks(drift=self.dice.between(20, 100))

    def _set_clocks(self, drift: int) -> list[Line]:
        for work in self.works():
            time = work.musters[0].photo_at % DAY
            for muster in work.musters:
                time += self.dice.between(drift, 3 * drift)
                muster.photo_at += time - muster.photo_at % DAY
            return work.lines
        return []


class MeasuredAtTheDesk(_FalseWork):
    name = "measured at the desk"
    is_subtle = True
    how = "The engineer had nothing to measure, and worked the value back from the rolls."
    trace = "The daily wage never changes, and each measured value matches it to the rupee."
    shown_by = evidence.COUNTS
    detector = f"""
        SELECT line_id FROM {ON_MUSTER} WHERE work_id IN (
          SELECT work_id FROM (
            SELECT work_id, sum(days) * daily_wage = measured_value AS is_exact FROM {ON_MUSTER}
            GROUP BY muster_id)
          GROUP BY 1 HAVING count(*) > 1 AND min(is_exact))"""

    def plant(self) -> list[Line]:
        for work in self.works():
            work.is_measured_on_site = False
            return _at_one_rate(work.lines)
        return []


class AbsentMate(Patients):
    name = "a mate in hospital"
    is_about_works = True
    is_subtle = True
    detail = 2
    how = "While a mate lay in hospital, somebody kept the gang's musters going on paper."
    trace = "The mate's stay in the hospital's register covers every week of the work."
    shown_by = evidence.notices(
        "hospital_stays", "SELECT mate_id FROM ring JOIN musters USING (muster_id)"
    )
    detector = f"""{linked("hospital_stays")}
        SELECT line_id FROM muster_lines WHERE muster_id IN (
          SELECT muster_id FROM linked JOIN musters ON mate_id = worker_id
          WHERE week_start > admitted_on AND date(week_start, '+5 days') < discharged_on)"""

    def plant(self) -> list[Line]:
        for work in self.works() if self.is_unmistakable(self.gang.mate) else []:
            weeks = {muster.week for muster in self.gang.musters}
            first, last = work.musters[0].week, work.musters[-1].week
            if weeks.isdisjoint((first - 1, last + 1)):
                early, late = self.dice.between(1, 7), self.dice.between(6, 12)
                self.note(self.gang.mate, 7 * first - early, 7 * last + late)
                return work.lines
        return []

    def mimic(self) -> list[Line]:
        return []


KINDS = (
    CopiedRolls,
    ClosedWork,
    DugInTheRain,
    MateInTwoPlaces,
    BorrowedCrowd,
    AbsentMate,
    ReusedPhotos,
    OneSpot,
    OneClockTime,
    MeasuredAtTheDesk,
    PaidSite,
    SameGround,
)
