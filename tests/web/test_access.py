"""Walks every route as each role, with secrets planted. A new route must be added to ROUTES,
here or in its feature's `pages.py`."""

import io
import re
import zipfile
from dataclasses import dataclass

import pytest
from fastapi.routing import iter_route_contexts

from app.analysis.result_tables import RESULT_TABLES
from app.features.method_comparison.service.comparison import COMPARISON_TABLES
from app.store.tables import now
from app.web.analyst.downloads import DOWNLOADS
from tests.cast import PERCENT, Expert, Session, Study, chances, find, invite, quantiles
from tests.features import from_every_feature, steps_of_feature
from tests.features.decisions.steps import save_model
from tests.features.networks.steps import Drawn
from tests.features.preparation.steps import add_evidence, attest, evidence_ids, prepare, propose
from tests.group import comment, observers_link, post_json, switch_on
from tests.pictures import stored_picture
from tests.roles import ANYONE, CREATORS, FACILITATORS, MEMBERS, ROLES, SEAT, SIGNED_IN, STUDY
from tests.sets import make_set

forecasts = steps_of_feature("forecasts")


# Who may use what. Within each method, routes that destroy things come last.
ROUTES = [
    (ANYONE, "", "GET / /healthz /signin /static/{version}/{name}"),
    (ANYONE, "", "GET /welcome/{token} /join/{token} /expert/{token}"),
    (ANYONE, "", "POST /signin /welcome/{token} /join/{token} /expert/{token}"),
    (ANYONE, "/watch/{token}", "GET . /live /events /images/{digest}"),
    ({"expert"}, SEAT, "GET /images/{digest}"),
    (MEMBERS, STUDY, "GET /images/{digest}"),
    (FACILITATORS, STUDY, "POST /images /formatted"),
    ({"expert"}, SEAT, "GET . /stage /next /events /group"),
    ({"expert"}, SEAT + "/rounds/{round_id}", "POST /feedback /draft /answer /reveal /truth"),
    ({"expert"}, SEAT, "GET /rounds/{round_id}/reasons"),
    (FACILITATORS, STUDY, "GET /sessions/{session_id}/rounds/{round_id}/reasons"),
    ({"expert"}, SEAT, "POST /keyboard"),
    ({"expert"}, SEAT + "/sets/{round_ids}", "POST /feedback /draft /answer"),
    (
        FACILITATORS,
        STUDY + "/typing/sets/{round_ids}/turns/{turn}",
        "POST /feedback /draft /answer",
    ),
    (FACILITATORS, STUDY, "POST /clone /aliases"),
    *(route for routes in from_every_feature("ROUTES") for route in routes),
    (FACILITATORS, STUDY + "/sessions/{session_id}", "GET /outstanding /outstanding/live"),
    (FACILITATORS, STUDY + "/rounds/{round_id}/turns/{turn}", "POST /feedback /draft /answer"),
    (FACILITATORS, STUDY + "/sessions/{session_id}", "POST /sweep /keyboard /observers /countdown"),
    (SIGNED_IN, "", "GET /password /tokens /import /import/templates/{name}.csv"),
    (SIGNED_IN, "", "POST /password /tokens /tokens/{token_id}/revoke /import"),
    (CREATORS, "/studies/new", "GET ."),
    (CREATORS, "/studies/new", "POST ."),
    (MEMBERS, STUDY, "GET . /results /results/question /results/question/{name}.csv"),
    (MEMBERS, STUDY + "/results/choose", "GET ."),
    (MEMBERS, STUDY + "/results/choose", "POST . /preview"),
    (MEMBERS, STUDY + "/results/priors", "GET . /code"),
    (MEMBERS, STUDY + "/files", "GET /priors.csv /priors.R /priors.py /priors.stan"),
    (MEMBERS, STUDY, "GET /results/sample /files/sample.csv /files/model.xlsx"),
    (MEMBERS, STUDY + "/results/set", "GET . /{name}.csv"),
    (FACILITATORS, STUDY + "/sets", "GET /new /{set_id}"),
    (FACILITATORS, STUDY + "/sets", "POST /new /{set_id} /{set_id}/dissolve"),
    (MEMBERS, STUDY + "/files", "GET . /{name}.csv /workbook.xlsx /excalibur.zip"),
    (
        MEMBERS,
        STUDY + "/analyses",
        "GET . /{analysis_id} /{analysis_id}/progress /{analysis_id}/{name}.csv",
    ),
    (MEMBERS, STUDY, "GET /report /report.html /report.docx /report.pdf /models"),
    (MEMBERS, STUDY, "POST /report"),
    (MEMBERS, STUDY + "/results/other", "GET . /summary.csv /samples.csv"),
    (FACILITATORS, STUDY, "GET /events /settings /log /log.csv /archive /import"),
    (FACILITATORS, STUDY, "GET /question-list /question-list.csv"),
    (FACILITATORS, STUDY, "GET /question-list.xlsx /question-list.zip"),
    (FACILITATORS, STUDY + "/questions", "GET . /new /{question_id} /{question_id}/preview"),
    (FACILITATORS, STUDY + "/questions", "GET /grid /change /move /delete"),
    (FACILITATORS, STUDY + "/questions", "POST /grid /grid/preview /change /move /delete"),
    (FACILITATORS, STUDY + "/sections", "GET /new /{section_id}"),
    (FACILITATORS, STUDY + "/sections", "POST /new /{section_id} /{section_id}/move"),
    (FACILITATORS, STUDY + "/sections", "POST /{section_id}/delete"),
    (FACILITATORS, STUDY + "/protocol", "GET ."),
    (FACILITATORS, STUDY + "/protocol", "POST /{step}"),
    (FACILITATORS, STUDY + "/panel", "GET . /list /{expert_id}"),
    (FACILITATORS, STUDY + "/sessions", "GET . /{session_id} /{session_id}/live"),
    (FACILITATORS, STUDY + "/sessions/{session_id}", "GET /present /present/live"),
    (FACILITATORS, STUDY + "/rounds/{round_id}", "GET /marker"),
    (FACILITATORS, STUDY + "/rounds/{round_id}", "POST /marker"),
    (MEMBERS, STUDY + "/analyses", "POST ."),
    # The analysis is not the analyst's own.
    (FACILITATORS, STUDY + "/analyses", "POST /{analysis_id}/again /{analysis_id}/report"),
    (FACILITATORS, STUDY + "/analyses", "POST /{analysis_id}/cancel /{analysis_id}/delete"),
    (FACILITATORS, STUDY + "/report/texts", "GET . /{text_key}"),
    (FACILITATORS, STUDY + "/report/texts", "POST . /{text_key}"),
    (FACILITATORS, STUDY, "POST /import /settings /members /sessions /questions/new /panel"),
    (FACILITATORS, STUDY + "/sessions/{session_id}", "POST /move /go /accept /bring /end"),
    (FACILITATORS, STUDY + "/questions/{question_id}", "POST . /preview/feedback /preview/answer"),
    (FACILITATORS, STUDY + "/questions/{question_id}", "POST /duplicate /move /delete"),
    (FACILITATORS, STUDY + "/questions/{question_id}", "GET /versions"),
    (FACILITATORS, STUDY + "/questions/{question_id}/versions/{number}", "POST /count /restore"),
    (FACILITATORS, STUDY + "/questions/{question_id}/versions", "POST /wordings/{answer_id}/count"),
    (FACILITATORS, STUDY + "/panel/{expert_id}/answers", "GET ."),
    (FACILITATORS, STUDY + "/panel/{expert_id}/answers", "POST . /finish"),
    (
        FACILITATORS,
        STUDY + "/panel/{expert_id}/answers/{round_ids}/{mark}",
        "POST /feedback /draft /answer",
    ),
    (FACILITATORS, STUDY + "/panel/{expert_id}", "POST . /replace-link /merge /remove /restore"),
    (FACILITATORS, STUDY + "/panel/{expert_id}", "POST /erase"),
    (FACILITATORS, STUDY, "POST /panel/lock /panel/replace-link /delete"),
    ({"owner"}, "/team", "GET ."),
    (
        {"owner"},
        "/team",
        "POST /invitations /invitations/{link_id}/withdraw /accounts/{account_id}/remove",
    ),
    (ANYONE, "", "POST /signout"),
]
KNOWN = [
    (line.split()[0], prefix + path.removeprefix("."), allowed)
    for allowed, prefix, line in ROUTES
    for path in line.split()[1:]
]
TABLES = {
    "/files/": [
        "answers",
        "fits",
        *RESULT_TABLES,
        *(name for group in DOWNLOADS for name in group.tables if name not in COMPARISON_TABLES),
    ],
    "/question/": ["ranges", "fits", "pools", "curve", "samples"],
    "/results/set/": ["pools", "breaches", "samples"],
    "/analyses/": ["scores", "weights", "bins", "pools"],
    "/templates/": ["questions", "experts", "answers"],
    "/static/": ["icon.svg"],
    **{part: names for tables in from_every_feature("TABLES") for part, names in tables.items()},
}
# These answer 404 where, as here, an expert has not been shown the thing or a study lacks it.
NOT_YET = ("/reveal", "/truth", "/comment", "/discussed", "/sign", "/scorecard", "/crossover")
NOT_YET += ("/{do}", *(f"{SEAT}/rounds/{{round_id}}/{name}" for name in ("reasons", "comments")))

NOTE = "Plantednote"
ADDRESS = "xk42@plantedhost.example"
OBSERVED = "14.142"
MARKUP = "<b onload=x>"
NAME, REALIZATION, ANSWER, RATIONALE, DRAFT = (
    "Plantedname",
    "61.803",
    "27.182",
    "Plantedreason",
    "31.415",
)
UNASKED, SCENARIO, REFERENCE = "Plantedquestion", "Plantedscenario", "77.7"
INTEREST, PROPOSAL, LATER = "Plantedinterest", "Plantedproposal", "Plantedevidence"


@dataclass
class World:
    clients: dict
    study: Study
    values: dict
    tokens: dict
    secrets: dict


@pytest.fixture
def world(app, owner, connect, db):
    facilitator = invite(owner, connect(), "A Facilitator", "facilitator")
    study = Study(facilitator, f"Title {MARKUP}")
    question = study.add(
        f"Seed {MARKUP}",
        key="seed",
        role="seed",
        realization=REALIZATION,
        **PERCENT | {"unit": MARKUP},
    )
    unasked = study.add(UNASKED, key=f"key {MARKUP}")
    study.post(f"/sections/new?question={question}", title=MARKUP, introduction=MARKUP)
    study.post(f"/sections/new?question={unasked}", title=UNASKED, introduction=UNASKED)
    expert, other = (Expert(connect(), study.join_path, n) for n in ("Reader", f"{NAME} {MARKUP}"))
    details = {"name": f"{NAME} {MARKUP}", "email": ADDRESS, "subgroup": f"{MARKUP}; Nurses"}
    study.post(f"/panel/{study.expert_ids()[1]}", **details)
    background = prepare(study, [expert, other], MARKUP)
    attest(other, "declaration", interests="some", text=f"{INTEREST} {MARKUP}")
    add_evidence(study, (f"{MARKUP}.html", b"x"), title=MARKUP, text=MARKUP)
    evidence = evidence_ids(study)[-1]
    add_evidence(study, title=LATER, text=LATER, question=unasked)
    propose(other, title=f"{PROPOSAL} {MARKUP}", text=PROPOSAL)
    pair = study.add_pair(MARKUP, "the other", key="pair")
    pair_seed = study.add_dependence_seed(x=MARKUP, measure="chance", value=REFERENCE)
    item = study.add(f"Item {MARKUP}", key="item", method="shares", shares_labels=f"A\n{MARKUP}")
    series = ""
    if forecasts:
        history = {2015: 9, 2018: OBSERVED}
        series = forecasts.add_series(study, {2018: question}, history, name=f"Series {MARKUP}")
        study.post(f"{series}/showing", showing="history")
    timed = study.post("/sessions/timed", zone="UTC", first_opens=f"{now().year + 1}-06-01T09:00")
    timed = Session(study, timed.url.path.rsplit("/")[-1])
    if timed.id.isdigit():
        timed.end()
    session = study.start().go_to(item).do("open")
    other.answer({"s0-q0": 10, "s0-q1": 20, "s0-q2": 40})
    session.go_to(pair).do("open")
    other.answer(chances(70, 80, 30, trigger0=f"{SCENARIO} {MARKUP}"))
    switch_on(study, "comments", "second_round", "consensus", "scorecards")
    session.do("close", "reveal")
    comment(other, f"{RATIONALE} {MARKUP}")
    post_json(study, f"{session.path}/notes/{question}/draft", text=f"{NOTE} {MARKUP}")
    session.go_to(question).do("open")
    expert.answer(quantiles(1, 2, 3))
    other.answer(quantiles(10, ANSWER, 70, rationale=f"{RATIONALE} {ADDRESS} {MARKUP}"))
    other.send("draft", quantiles(10, DRAFT, 70))
    round_id = expert.round_url().rsplit("/")[-1]
    session.do("close")
    later = study.add(key=f"later {MARKUP}", role="seed", **PERCENT | {"unit": MARKUP})
    question_set = make_set(study, f"Set {MARKUP}", "rising", [question, later])
    analysis = study.post("/analyses", name=f"Stored {MARKUP}")
    model = save_model(study, name=MARKUP, option0=MARKUP)
    network = Drawn(study, MARKUP).add(MARKUP, f"A\n{MARKUP}")
    network.rows(MARKUP, [{"question": "item"}])
    clients = {
        "stranger": connect(),
        "expert": expert.client,
        "outsider": invite(owner, connect(), "An Outsider", "facilitator"),
        "analyst": invite(owner, connect(), "An Analyst", "analyst", study),
        "facilitator": facilitator,
        "owner": owner,
    }
    invitation = find(r"/welcome/\w+", owner.post("/team/invitations", data={"role": "analyst"}))
    tokens = dict(
        path.split("/")[1:]
        for path in (invitation, study.join_path, expert.personal_path, observers_link(session))
    )
    values = {
        "study_id": study.id,
        "link_id": expert.home.rsplit("/")[-1],
        "round_id": round_id,
        "set_id": question_set.rsplit("/")[-1],
        "round_ids": round_id,
        "question_id": question,
        "expert_id": study.expert_ids()[1],
        "session_id": session.id,
        "analysis_id": str(analysis.url).rsplit("/")[-1],
        "model_id": model.url.path.rsplit("/")[-1],
        "network_id": network.id,
        "account_id": 3,
        "token_id": 1,
        "section_id": 1,
        "series_id": series.rsplit("/")[-1],
        "comment_id": 1,
        "text_key": "comments-1",
        "consensus_id": 1,
        "do": "withdraw",
        "turn": 0,
        "mark": "any",
        "version": "any",
        "step": "consent",
        "key": background,
        "evidence_id": evidence,
        "number": 6,
        "answer_id": 1,
        "digest": stored_picture(db, study),
        "/deadlines": timed.id,
        "/dependence/": pair,
        "/dependence-seeds/": pair_seed,
    }
    for plant in from_every_feature("plant"):
        values |= plant(study, db, app.state.site.link_key, MARKUP)
    private = [NAME, ADDRESS, NOTE, INTEREST, PROPOSAL, other.personal_path.rsplit("/")[-1]]
    everything = [*private, REALIZATION, ANSWER, RATIONALE, DRAFT, UNASKED, SCENARIO, REFERENCE]
    everything += [LATER, OBSERVED] if forecasts else [LATER]
    secrets = dict.fromkeys(("stranger", "expert", "outsider"), everything)
    secrets |= {"analyst": [*private, DRAFT, tokens["join"]], "presenter": everything}
    return World(clients, study, values, tokens, secrets)


def addresses(world, path, values=None):
    names = next((names for part, names in TABLES.items() if part in path), [""])
    token = world.tokens.get(path.split("/")[1])
    values = values or world.values
    for part in ("/dependence/", "/dependence-seeds/", "/trials/"):
        if part in path:
            values = values | {"question_id": values[part]}
    if "/deadlines" in path:
        values = values | {"session_id": values["/deadlines"]}
    if "/survival/" in path:
        values = values | {"analysis_id": values["/survival/"]}
    if "/versions/" in path:
        values = values | {"number": 1}
    if "{code}" in path:
        values = values | {"code": "de", "kind": "question", "item_id": values["question_id"]}
    filled = (path.format(**values, name=name, token=token) for name in names)
    return list(dict.fromkeys(filled))


def everything_in(response):
    """The headers and the body, with zip files and workbooks unpacked."""
    body = response.content
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as bundle:
            body = b"".join(map(bundle.read, bundle.namelist()))
    return str(response.headers) + body.decode(errors="replace")


def ask(client, method, address):
    params = {"key": "seed", "pair": "pair", "item": "item", "step": 0, "move": "close"}
    params["node"] = MARKUP
    if re.search("/questions/(change|move|delete)|/sections/new", address):
        params["question"] = 1
    if address.endswith("/priors/code"):
        params["key"] = f"key {MARKUP}"
    return client.request(method, address, params=params, follow_redirects=False)


def refused(response):
    to_sign_in = response.headers.get("location", "").startswith("/signin")
    return to_sign_in or response.status_code in (401, 403, 404)


def test_every_route_is_known(app):
    served = {
        (method, re.sub(r":\w+}", "}", context.path))
        for context in iter_route_contexts(app.routes)
        for method in context.route.methods
    }
    assert served == {(method, path) for method, path, _ in KNOWN}


@pytest.mark.parametrize(
    "role",
    [pytest.param(r, marks=() if r in ("expert", "analyst") else pytest.mark.full) for r in ROLES],
)
def test_each_role_reaches_its_own_routes_and_no_secret(app, world, role):
    walk_every_route(app, world, role)


@pytest.mark.engines("postgresql")
def test_every_route_works_on_postgresql(app, world):
    walk_every_route(app, world, "facilitator")


def walk_every_route(app, world, role):
    app.state.site.hub.close()  # Streams then end at once.
    seen = ""
    for method, path, allowed in sorted(
        KNOWN, key=lambda route: (route[0], route[1] == SEAT + "/withdraw")
    ):
        # Following someone's personal link makes a visitor that expert.
        if path == "/expert/{token}" and role != "expert":
            continue
        for address in addresses(world, path):
            response = ask(world.clients[role], method, address)
            where = f"{role}: {method} {address} gave {response.status_code}"
            assert response.status_code < 500, where
            if not path.endswith(NOT_YET):
                assert refused(response) is (role not in allowed), where
            content = everything_in(response)
            for secret in world.secrets.get(
                "presenter" if re.search("/present|/watch|/marker", path) else role, []
            ):
                assert secret not in content, f"{where}, and leaked {secret}"
            if response.headers.get("content-type", "").startswith("text/html"):
                assert MARKUP not in content, f"{where}, and did not escape markup"
                assert "script-src 'self';" in response.headers["content-security-policy"]
            seen += content
    if role in FACILITATORS:
        assert [secret for secret in world.secrets["stranger"] if secret not in seen] == []


def test_ids_from_another_study_lead_nowhere(world):
    """An outsider facilitates a study of their own, and tries this study's ids inside it."""
    own = Study(world.clients["outsider"])
    for method, path, _ in KNOWN:
        if path.startswith(STUDY) and re.search("_ids?}", path.removeprefix(STUDY)):
            for address in addresses(world, path, world.values | {"study_id": own.id}):
                data = {
                    "text": "x",
                    "name": "x",
                    "question": 1,
                    "into": 1,
                    "round": 1,
                    "expert": 1,
                    "revision": 1,
                }
                response = own.client.request(
                    method,
                    address,
                    params={"step": 0, "move": "close"},
                    data=data if method == "POST" else None,
                )
                assert response.status_code == 404, f"{method} {address}"


def test_an_expert_cannot_use_another_seat_or_another_studys_round(world, connect):
    elsewhere = Study(world.clients["outsider"])
    visitor = Expert(connect(), elsewhere.join_path, "Visitor")
    round_url = f"{visitor.home}/rounds/{world.values['round_id']}"
    assert visitor.send("draft", {"q0": "1"}, round_url).status_code == 404
    [token] = [v for name, v in visitor.client.cookies.items() if "seat" in name]
    borrowed = connect(cookies={f"calibrant-seat-{world.values['link_id']}": token})
    assert borrowed.get(f"/seat/{world.values['link_id']}").status_code == 403
