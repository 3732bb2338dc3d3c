"""Who may undo whose work, and ways out that must stay open."""

from sqlalchemy import delete

from app.store.tables import Login
from tests.cast import PASSWORD, Study, find, invite, quantiles, text_of


def answered(study, join):
    study.add()
    expert = join("Someone")
    study.start().do("open")
    expert.answer(quantiles(1, 2, 3))


def test_an_analyst_deletes_or_cancels_only_their_own_analyses(owner, connect, study, join):
    answered(study, join)
    analyst = invite(owner, connect(), "An Analyst", "analyst", study)
    owners = study.post("/analyses").url.path
    first, second = (analyst.post(f"{study.url}/analyses").url.path for _ in range(2))
    assert "Delete this analysis" not in analyst.get(owners).text
    for action in ("delete", "cancel"):
        refused = analyst.post(f"{owners}/{action}")
        assert refused.status_code == 403
        assert "Only its author or a facilitator" in refused.text
    assert owner.get(owners).status_code == 200
    for client, url in ((analyst, first), (owner, second)):
        assert "Delete this analysis" in client.get(url).text
        client.post(f"{url}/delete")
        assert client.get(url).status_code == 404


def test_an_authors_namesake_cannot_delete_their_analysis(owner, connect, study, join):
    answered(study, join)
    page = owner.post("/team/invitations", data={"role": "analyst", "study": study.id})
    namesake = connect()
    typed = {"name": "The Owner", "email": "other@example.org", "password": PASSWORD}
    namesake.post(find(r"/welcome/\w+", page), data=typed)
    owners = study.post("/analyses").url.path
    assert namesake.get(owners).status_code == 200
    assert namesake.post(f"{owners}/delete").status_code == 403


def test_an_invitation_raises_a_role_and_never_lowers_one(owner, connect):
    facilitator = invite(owner, connect(), "A Facilitator", "facilitator")
    study = Study(facilitator)
    analyst = invite(owner, connect(), "An Analyst", "analyst", study)
    for client, role in ((facilitator, "analyst"), (analyst, "facilitator")):
        page = owner.post("/team/invitations", data={"role": role, "study": study.id})
        client.post(find(r"/welcome/\w+", page))
        assert client.get(f"{study.url}/panel").status_code == 200


def test_the_join_link_is_replaced_without_opening_joining(study, connect):
    leaked = study.join_path
    assert "Replace the link" in study.post("/panel/lock", locked="yes").text
    assert "Joining stays locked" in text_of(study.post("/panel/replace-link"))
    study.post("/panel/lock", locked="no")
    assert connect().get(leaked).status_code == 404
    assert connect().get(study.join_path).status_code == 200


def test_signing_out_of_an_ended_login_succeeds(owner, connect, db):
    db.execute(delete(Login))
    db.commit()
    for client in (owner, connect()):
        response = client.post("/signout", follow_redirects=False)
        assert (response.status_code, response.headers["location"]) == (303, "/")
        assert "calibrant-login" not in client.cookies
