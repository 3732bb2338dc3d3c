"""Trials, as staff set them up over HTTP."""

import html
import re

import numpy as np

from app.services.questions.questions import spec_of
from app.store import studies
from app.store.sets import sets_with_questions
from tests.cast import JSON, find, text_of
from tests.forms import form_with
from tests.together import set_entries


def invented_table(hazards=None, until=2.0, count=120, scale=1.0):
    """Each arm's times are the quantiles of an exponential, in years times `scale`. Everyone who is
    left is censored at `until`, so a later `until` gives later follow-up of the same patients."""
    rows = ["time,event,arm"]
    for arm, hazard in (hazards or {"control": 0.3, "treatment": 0.2}).items():
        times = -np.log(1 - (np.arange(count) + 0.5) / count) / hazard
        rows += [f"{min(time, until) * scale:.5f},{int(time <= until)},{arm}" for time in times]
    return "\n".join(rows).encode()


def upload(study, path, table, file="patients.csv", **entries):
    """Saves at once, unless `confirm` is empty."""
    data, files = {"confirm": "yes"} | entries, [("files", (file, table))]
    return study.client.post(study.url + path, data=data, files=files)


class Trial:
    """With `times` as they are typed, or None for no questions yet. They are in years."""

    def __init__(self, study, table=None, times="5, 10", name="Invented trial", **entries):
        entries = {"name": name, "endpoint": "death", "file_unit": "years"} | entries
        response = upload(study, "/trials", table or invented_table(), **entries)
        assert "The trial is added" in response.text, text_of(response)
        self.study, self.id = study, response.url.path.rsplit("/", 1)[1]
        self.path = f"/trials/{self.id}"
        if times:
            response = self.ask(times)
            assert response.status_code == 200, text_of(response)

    def page(self):
        return self.study.get(self.path)

    def post(self, path, **entries):
        return self.study.post(self.path + path, **entries)

    def ask(self, times, **entries):
        """The question editor's fields, such as `method`, say how experts answer."""
        return self.post("/times", **{"times": times, "time_unit": "years"} | entries)

    @property
    def questions(self):
        """Ids by key, such as "control_5y": arm by arm, from the earliest time."""
        found = re.findall(r'/questions/(\d+)"\s*>([^<]+)<', self.page().text)
        return {html.unescape(key): question for question, key in found}

    @property
    def arms(self):
        """Their ids."""
        return re.findall(r'name="arm(\d+)"', self.page().text)

    def correct(self, **changes):
        """Saves the corrections' form as it is drawn, with these changes."""
        return form_with(self.page(), "late_from").post(self.study.client, **changes)

    def add_later(self, table=None, **entries):
        entries = {"file_unit": "years"} | entries
        return upload(
            self.study, f"{self.path}/later", table or invented_table(until=12), **entries
        )

    def add_population(self, table=b"years,survival\n0,1\n5,0.9\n10,0.78\n30,0.2", **entries):
        return upload(self.study, f"{self.path}/population", table, "population.csv", **entries)


def stored_specs(db, study):
    """The study's questions by their keys, in the order of the list."""
    db.rollback(), db.expire_all()
    return {question.key: spec_of(question) for question in studies.questions(db, int(study.id))}


def stored_sets(db, study):
    """By its name, each set's relation and its questions' keys."""
    db.rollback(), db.expire_all()
    found = sets_with_questions(db, int(study.id)).items()
    return {s.name: (s.relation.value, *(q.key for q in members)) for s, members in found}


def answer_set(expert, *ranges):
    page = expert.page()
    url = find(r'data-answer="([^"]+)"', page)
    reply = expert.client.post(f"{url}/answer", data=set_entries(page, *ranges), headers=JSON)
    assert reply.status_code == 200, reply.text
