"""The facilitator's notes on each question of a session. Experts and observers never see them."""

from dataclasses import dataclass

from app.domain.errors import Refused
from app.domain.forms import Entries, Fields
from app.domain.limits import MAX_NOTES
from app.services.changes import Staff, changing
from app.services.questions import question_in
from app.services.sessions import session_in
from app.store import group
from app.store.engine import Db
from app.store.tables import Note


@dataclass(frozen=True)
class Noted:
    session: int
    question: str
    text: str


class ChangedElsewhere(Refused):
    """Another page has saved since this one was drawn. It is given what was saved."""

    def __init__(self, note: Note) -> None:
        super().__init__("These notes were also changed in another window. Both versions are kept.")
        self.text, self.revision = note.text, note.revision


def save_notes(
    db: Db, staff: Staff, session_id: int, question_id: int, entries: Entries, seen: int
) -> None:
    """`seen` is the revision of the notes that the writing page started from."""
    with changing(db, staff.study):
        session = session_in(db, staff.study, session_id)
        question = question_in(db, staff.study, question_id)
        fields = Fields(entries)
        text, writer = fields.text("text", longest=MAX_NOTES), fields.text("writer")
        fields.finish()
        note = db.get(Note, (session.id, question.id))
        if note is None:
            note = Note(session_id=session.id, question_id=question.id)
        elif note.revision != seen and note.writer != writer and note.text not in text:
            raise ChangedElsewhere(note)
        note.text, note.writer, note.revision = text, writer, staff.study.revision
        db.add(note)


def study_notes(db: Db, staff: Staff) -> list[Noted]:
    """None for an analyst: notes may name people."""
    rows = group.notes(db, staff.study.id) if staff.facilitates else []
    return [Noted(session, key, note.text) for note, session, key in rows]
